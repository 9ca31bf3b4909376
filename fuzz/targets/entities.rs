#![no_main]

use mobsmith::pack::PackSource;
use mobsmith::{DrawList, PlayingClip, Runtime, View, net};
use std::cell::RefCell;

thread_local! {
    static CLIENT: RefCell<Runtime> = mobsmith_fuzz::load(PackSource::memory("demo", mobsmith_fuzz::pack(false))).unwrap().into();
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    CLIENT.with_borrow_mut(|runtime| {
        let content = runtime.content().clone();
        let mut newt = content.spawn(1, content.entity_ids().next().unwrap()).unwrap();
        newt.clips_mut().extend(content.clip_ids().map(|clip| PlayingClip::new(clip.clone(), 0.5)));
        let baseline = [newt];
        // Behind a true header too, or the baseline's checksum would stop every mutation before the reader.
        let framed = [&net::encode_entities(&baseline, &baseline)[..6], bytes].concat();
        for entities in
            [bytes, &framed].into_iter().filter_map(|message| net::decode_entities(message, &baseline, &content).ok())
        {
            runtime.advance(0.05, &entities);
            runtime.draw(&entities, &View::all(), &mut DrawList::default());
            net::decode_entities(&net::encode_entities(&entities, &[]), &[], &content)
                .expect("what was read can be sent on");
        }
    });
});
