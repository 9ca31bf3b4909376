//! A server and a client on loopback. The client has no files of its own: it receives the packs, checks their digest,
//! follows the entities, and takes up a script that is saved on the server.
//!
//! `cargo run --example multiplayer --no-default-features`

use mobsmith::pack::ReceivedPacks;
use mobsmith::{Content, EntityState, Host, Runtime, Watch, net};
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const SCRIPT: &str = r#"
local Top = Model:extend("Top")
function Top:init() self.body = ModelPart.new(self, 0, 0):addBox(-4, -8, -4, 8, 8, 8):setPos(0, 24, 0) end
function Top:setupAnim() self.body.zRot = 0.25 end
EntityRenderDispatcher.register("top", MobRenderer.new(Top.new(), 0.4))
Entities.define("top", { tick = function(top) top.z += 0.125 end })
"#;
/// What a frame of our own protocol holds.
const PACKS: u8 = 0;
const ENTITIES: u8 = 1;
const MAX_FRAME_BYTES: u32 = 64 << 20;

fn send(stream: &mut TcpStream, what: u8, message: &[u8]) -> Result<()> {
    Ok(stream.write_all(&[&[what][..], &u32::try_from(message.len())?.to_le_bytes(), message].concat())?)
}

/// `None` once the server has hung up.
fn receive(stream: &mut TcpStream) -> Result<Option<(u8, Vec<u8>)>> {
    let (mut what, mut length) = ([0], [0; 4]);
    if stream.read(&mut what)? == 0 {
        return Ok(None);
    }
    stream.read_exact(&mut length)?;
    let length =
        Some(u32::from_le_bytes(length)).filter(|length| *length <= MAX_FRAME_BYTES).ok_or("a frame is too long")?;
    let mut message = vec![0; length as usize];
    stream.read_exact(&mut message)?;
    Ok(Some((what[0], message)))
}

struct World(Vec<EntityState>);

impl Host for World {
    fn entity(&self, id: u64) -> Option<&EntityState> {
        self.0.iter().find(|entity| entity.id == id)
    }
    fn entity_mut(&mut self, id: u64) -> Option<&mut EntityState> {
        self.0.iter_mut().find(|entity| entity.id == id)
    }
}

fn serve(mut client: TcpStream, pack: &Path) -> Result<()> {
    let mut runtime = Runtime::builder().pack(pack).watch(Watch::Events).build()?;
    let mut world = World(vec![runtime.content().spawn(1, "demo:top").ok_or("the top did not load")?]);
    // What this client has. A server keeps these two for each.
    let (mut sent_packs, mut sent_entities) = (None::<Arc<Content>>, Vec::new());
    for tick in 1..=16 {
        if tick == 9 {
            // An author saves. A real server calls `update` each tick, and never waits.
            std::fs::write(pack.join("scripts/top.lua"), SCRIPT.replace("0.25", "0.75"))?;
            runtime.wait(Duration::from_secs(60)).ok_or("the save was not noticed")?;
        }
        if sent_packs.as_ref().is_none_or(|sent| sent.digest() != runtime.content().digest()) {
            send(&mut client, PACKS, &net::encode_packs(runtime.content(), sent_packs.as_deref()))?;
            sent_packs = Some(runtime.content().clone());
        }
        runtime.tick(&mut world, &[1]);
        for entity in &mut world.0 {
            entity.age += 1.0;
            entity.walk(0.125);
        }
        send(&mut client, ENTITIES, &net::encode_entities(&world.0, &sent_entities))?;
        sent_entities.clone_from(&world.0);
    }
    Ok(())
}

fn follow(mut server: TcpStream) -> Result<()> {
    let packs = ReceivedPacks::new();
    let mut runtime = Runtime::builder().pack(packs.clone()).build()?;
    let mut known = Vec::<EntityState>::new();
    while let Some((what, message)) = receive(&mut server)? {
        if what == PACKS {
            let digest = packs.receive(&message, runtime.content().limits())?;
            runtime.reload();
            if runtime.content().digest() != digest {
                return Err("these are not the packs that the server runs".into());
            }
            println!("the packs match the server's");
            continue;
        }
        let next = net::decode_entities(&message, &known, runtime.content())?;
        // A game draws several frames between two ticks. This one looks halfway, twice.
        if let Some((before, now)) = known.first().zip(next.first()).filter(|(_, now)| now.age % 8.0 == 0.0) {
            let shown = before.lerp(now, 0.5);
            let lean =
                runtime.pose(&shown).and_then(|posed| Some(posed.part("body")?.pose.rotation.z)).ok_or("no body")?;
            println!("{} bytes put the top at {}, leaning by {lean}", message.len(), shown.position.z);
        }
        known = next;
    }
    Ok(())
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let pack = folder.path().join("demo");
    std::fs::create_dir_all(pack.join("scripts"))?;
    std::fs::write(pack.join("scripts/top.lua"), SCRIPT)?;

    let listener = TcpListener::bind("127.0.0.1:0")?;
    let to_server = TcpStream::connect(listener.local_addr()?)?;
    let server = std::thread::spawn(move || serve(listener.accept()?.0, &pack));
    follow(to_server)?;
    server.join().map_err(|_| "the server panicked")?
}
