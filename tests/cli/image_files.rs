//! Each kind of image file gives its own pixels, upright, and grey where it is grey.

use image::ImageFormat;

use crate::fixtures::*;
use crate::support::*;

fn only_image(name: &str, file: &[u8]) -> Exported {
    let sandbox = Sandbox::with(name, file);
    sandbox.check(".").exits(0).counts(1);
    let image = sandbox.exported(".").remove(0);
    assert_eq!(sandbox.list(".").column("width"), [image.width.to_string()]);
    image
}

/// A TIFF with a page for each list of tags, which all use the one strip.
fn tiff(strip: &[u8], pages: &[&[(u16, u16)]]) -> Vec<u8> {
    let mut file = [&b"II*\0"[..], &(8 + strip.len() as u32).to_le_bytes(), strip].concat();
    for (number, page) in pages.iter().enumerate() {
        let mut tags = [page, &[(273, 8), (279, strip.len() as u16)][..]].concat();
        tags.sort();
        file.extend((tags.len() as u16).to_le_bytes());
        file.extend(
            tags.iter().flat_map(|&(tag, value)| [tag, 3, 1, 0, value, 0]).flat_map(u16::to_le_bytes),
        );
        let next = if number + 1 < pages.len() { file.len() as u32 + 4 } else { 0 };
        file.extend(next.to_le_bytes());
    }
    file
}

#[test]
fn every_format_is_known_by_its_name_and_by_its_content() {
    let pixels = noise(0, 48);
    let mut gif = Vec::new();
    let greys: Vec<u8> = (0..=255).flat_map(|grey| [grey; 3]).collect();
    let frame = gif::Frame { width: 8, height: 6, buffer: pixels.clone().into(), ..gif::Frame::default() };
    gif::Encoder::new(&mut gif, 8, 6, &greys).unwrap().write_frame(&frame).unwrap();
    for (name, file) in [
        ("a.tif", picture(ImageFormat::Tiff, 8, &pixels)),
        ("a.bmp", picture(ImageFormat::Bmp, 8, &pixels)),
        ("a.pgm", [b"P5\n8 6\n255\n", &pixels[..]].concat()),
        ("a.gif", gif),
    ] {
        assert_eq!(only_image(name, &file).pixels, pixels, "{name}");
        assert_eq!(only_image("no suffix", &file).pixels, pixels, "{name}");
    }
    let webp = only_image("a.webp", &picture(ImageFormat::WebP, 8, &pixels));
    assert_eq!(webp.pixels.into_iter().step_by(3).collect::<Vec<_>>(), pixels);
}

#[test]
fn a_tiff_may_have_fax_runs_or_few_bits() {
    // Two white pixels are 0111, three black ones 10, and three white ones 1000.
    let runs = tiff(&[0b0111_1010, 0], &[&[(256, 8), (257, 1), (258, 1), (259, 2), (262, 0)]]);
    assert_eq!(only_image("a.tif", &runs).pixels, [255, 255, 0, 0, 0, 255, 255, 255]);
    let four_bits = tiff(&[0x0F, 0x10], &[&[(256, 3), (257, 1), (258, 4), (262, 0)]]);
    assert_eq!(only_image("a.tif", &four_bits).pixels, [255, 0, 238]);
}

#[test]
fn a_second_page_is_a_finding_and_a_preview_is_not() {
    let page = [(256, 2), (257, 1), (258, 8), (262, 1)];
    let sandbox = Sandbox::with("a.tif", tiff(&[1, 2], &[&page, &page]));
    sandbox.info(".").exits(1).counts(1).finds(&["unused"]).says("a.tif: It has several pages");
    let preview = [&page[..], &[(254, 1)]].concat();
    assert_eq!(only_image("a.tif", &tiff(&[1, 2], &[&page, &preview])).pixels, [1, 2]);
}

#[test]
fn exif_orientation_is_applied() {
    let dark_on_the_left = [[0; 8], [255; 8]].concat().repeat(8);
    let exif = b"\xFF\xE1\0\x22Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let image = only_image("a.jpg", &spliced(&picture(ImageFormat::Jpeg, 16, &dark_on_the_left), 2..2, exif));
    assert_eq!((image.width, image.height), (8, 16));
    assert!(image.pixels[..64].iter().all(|&grey| grey < 9), "a quarter turn puts the left on top");
}

#[test]
fn extra_bytes_do_not_harm_a_jpeg_and_a_cut_does() {
    let jpeg = picture(ImageFormat::Jpeg, 40, &noise(0, 1600));
    let (tables, end) = (position(&jpeg, b"\xFF\xDB"), jpeg.len() - 2);
    let pixels = only_image("a.jpg", &jpeg).pixels;
    for file in [
        [&jpeg[..], b"trailer \xFF\xDA\x44"].concat(),
        spliced(&jpeg, tables..tables, &[0; 9]),
        spliced(&jpeg, end..end, &[0; 40]),
    ] {
        assert_eq!(only_image("a.jpg", &file).pixels, pixels);
    }
    for file in [jpeg[..end - 200].to_vec(), spliced(&jpeg, end - 400..end, &[])] {
        Sandbox::with("a.jpg", file).check(".").exits(1).finds(&["unreadable"]);
    }
}
