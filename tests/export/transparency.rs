//! Transparent images are laid on paper that shows their ink.

use std::io::Cursor;

use image::{ImageFormat, RgbaImage};

use crate::output::FORMATS;
use crate::support::Sandbox;

/// 6 × 5 pixels, in which these three come again and again.
fn png(pixels: [[u8; 4]; 3]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbaImage::from_raw(6, 5, pixels.concat().repeat(10))
        .unwrap()
        .write_to(&mut file, ImageFormat::Png)
        .unwrap();
    file.into_inner()
}

/// One colour throughout, with the stroke in the opacity alone.
fn stroke(level: u8) -> Vec<u8> {
    png([0, 51, 255].map(|opacity| [level, level, level, opacity]))
}

fn two_classes(first: &[u8]) -> Sandbox {
    let sandbox = Sandbox::with("in/a/1.png", first);
    sandbox.write("in/b/1.png", first);
    sandbox
}

/// What a loader sees that drops the opacity.
fn seen(sandbox: &Sandbox, path: &str) -> Vec<Vec<u8>> {
    let images = sandbox.export(&format!("{path} --to png")).images();
    images.into_iter().map(|image| image.into_luma8().into_raw()).collect()
}

#[test]
fn ink_shows_in_every_format() {
    for (level, paper, expected) in [(0, "white paper", [255, 204, 0]), (255, "black paper", [0, 51, 255])] {
        let sandbox = two_classes(&stroke(level));
        for format in FORMATS {
            let choices: &[&str] = if format == "gnt" { &["--grey"] } else { &["--grey", ""] };
            for grey in choices {
                let out = sandbox.export(&format!("in --to {format} {grey}")).says(paper);
                assert_eq!(
                    seen(&sandbox, &out.name),
                    [expected; 2].map(|row| row.repeat(10)),
                    "{format} {grey}"
                );
            }
        }
    }
}

#[test]
fn each_image_gets_paper_that_shows_its_own_ink() {
    let sandbox = Sandbox::with("in/1.png", stroke(255));
    sandbox.write("in/2.png", stroke(0));
    sandbox.write("in/3.png", stroke(128));
    let expected = [[0, 51, 255], [255, 204, 0], [255, 230, 128]];
    assert_eq!(seen(&sandbox, "in"), expected.map(|row| row.repeat(10)));
}

#[test]
fn opaque_images_keep_their_bytes() {
    let pixels = [[1, 2, 3, 255], [4, 5, 6, 255], [7, 8, 9, 255]];
    let out = two_classes(&png(pixels)).export("in --to png").outcome;
    assert!(!out.stderr.contains("paper"));
    assert_eq!(two_classes(&png(pixels)).pixels("in")[0], pixels.concat().repeat(10));
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn real_transparent_ink_shows() {
    let data = std::env::var("GLYPHSCOPE_TEST_DATA").unwrap();
    for (name, ink) in [("black", 0), ("white", 255)] {
        let images = seen(&Sandbox::new(), &format!("{data}/made/img-transparent-{name}-ink"));
        assert_eq!(images.len(), 2);
        assert_eq!(images[0].iter().filter(|&&value| value == ink).count(), 396);
    }
}
