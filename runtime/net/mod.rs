//! Entities and packs as bytes, from a server to its clients. The host has the sockets.
//!
//! Each message is a change from a *baseline* that both ends have. Over a stream, that is the last one sent; where
//! messages can be lost, the last that the client acknowledged. Bytes from a network are bad input, so a message that is
//! cut, too large, newer, or made against another baseline gets a [`DecodeError`].
//!
//! ```
//! use mobsmith::{EntityState, Runtime, net};
//!
//! let client = Runtime::builder().build()?;
//! let before = [EntityState::new(7, "demo:crab")];
//! let mut now = before.clone();
//! now[0].position.x = 0.25;
//!
//! let known = net::decode_entities(&net::encode_entities(&before, &[]), &[], client.content())?;
//! let known = net::decode_entities(&net::encode_entities(&now, &before), &known, client.content())?;
//! assert_eq!(known, now);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod details;
mod entities;
mod numbers;

pub use crate::message::DecodeError;
pub use entities::{decode_entities, encode_entities};

use crate::content::Content;
use crate::pack::Pack;

/// A message of the packs that are running, for [`ReceivedPacks`](crate::pack::ReceivedPacks). With the content that a
/// client last got as `baseline`, it holds only the files that have changed.
pub fn encode_packs(content: &Content, baseline: Option<&Content>) -> Vec<u8> {
    fn packs(content: &Content) -> Vec<&Pack> {
        content.packs().map(|info| &*info.pack).collect()
    }
    let old = baseline.map(|old| (packs(old), old.digest()));
    crate::pack::encode_packs(
        (&packs(content), content.digest()),
        old.as_ref().map(|(packs, digest)| (&packs[..], *digest)),
    )
}
