//! A font of 5 by 7 dots, with just the characters that ids are made of.

use crate::Image;

/// Dots from one character to the next, and from one line to the next.
pub const ADVANCE: u32 = 6;
pub const LINE: u32 = 9;

const STRIPS: [(&str, [&str; 7]); 3] = [
    (
        "abcdefghijklmno",
        [
            " ###  ####   ###  ####  ##### #####  ###  #   #  ###    ### #   # #     #   # #   #  ### ",
            "#   # #   # #   # #   # #     #     #   # #   #   #       # #  #  #     ## ## ##  # #   #",
            "#   # #   # #     #   # #     #     #     #   #   #       # # #   #     # # # # # # #   #",
            "##### ####  #     #   # ####  ####  #  ## #####   #       # ##    #     # # # #  ## #   #",
            "#   # #   # #     #   # #     #     #   # #   #   #       # # #   #     #   # #   # #   #",
            "#   # #   # #   # #   # #     #     #   # #   #   #   #   # #  #  #     #   # #   # #   #",
            "#   # ####   ###  ####  ##### #      ###  #   #  ###   ###  #   # ##### #   # #   #  ### ",
        ],
    ),
    (
        "pqrstuvwxyz_-.:",
        [
            "####   ###  ####   #### ##### #   # #   # #   # #   # #   # #####                        ",
            "#   # #   # #   # #       #   #   # #   # #   # #   # #   #     #                        ",
            "#   # #   # #   # #       #   #   # #   # #   #  # #   # #     #                      #  ",
            "####  #   # ####   ###    #   #   # #   # # # #   #     #     #          ###             ",
            "#     # # # #  #      #   #   #   # #   # # # #  # #    #    #                           ",
            "#     #  #  #   #     #   #   #   #  # #  ## ## #   #   #   #                         #  ",
            "#      ## # #   # ####    #    ###    #   #   # #   #   #   ##### #####         #        ",
        ],
    ),
    (
        "0123456789/ ?",
        [
            " ###    #    ###  ####  #  #  #####  ###  #####  ###   ###      #        ### ",
            "#   #  ##   #   #     # #  #  #     #         # #   # #   #     #       #   #",
            "#  ##   #       #     # #  #  ####  #        #  #   # #   #    #            #",
            "# # #   #     ##   ###  #####     # ####    #    ###   ####   #           ## ",
            "##  #   #    #        #    #      # #   #   #   #   #     #  #            #  ",
            "#   #   #   #         #    #  #   # #   #   #   #   #     # #                ",
            " ###   ###  ##### ####     #   ###   ###    #    ###   ###  #             #  ",
        ],
    ),
];

fn glyph(character: char) -> Option<[&'static [u8]; 7]> {
    STRIPS.iter().find_map(|(characters, rows)| {
        let start = characters.find(character.to_ascii_lowercase())? * ADVANCE as usize;
        Some(rows.map(|row| &row.as_bytes()[start..start + 5]))
    })
}

/// Writes `text` from a top-left corner, `dot` pixels to a dot. It must fit.
pub fn write(image: &mut Image, (left, top): (u32, u32), dot: u32, ink: [u8; 4], text: &str) {
    for (index, rows) in (0..).zip(text.chars().filter_map(|character| glyph(character).or(glyph('?')))) {
        for (x, y) in (0..7 * dot).flat_map(|y| (0..5 * dot).map(move |x| (x, y))) {
            if rows[(y / dot) as usize][(x / dot) as usize] == b'#' {
                *image.pixel_mut(left + index * ADVANCE * dot + x, top + y) = ink;
            }
        }
    }
}
