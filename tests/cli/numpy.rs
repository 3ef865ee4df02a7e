//! NumPy arrays, as people save them.

use crate::fixtures::*;
use crate::support::*;

/// Three images of 10 × 10.
fn images() -> Vec<u8> {
    npy("|u1", "(3, 10, 10)", &noise(0, 300))
}

fn labels() -> Vec<u8> {
    npy("|u1", "(3,)", &[2, 0, 1])
}

fn fortran(element: &str, shape: &str, values: &[u8]) -> Vec<u8> {
    let file = npy(element, shape, values);
    let order = position(&file, b"False");
    spliced(&file, order..order + 5, b"True ")
}

/// The values of an array with its axes in reverse order.
fn reversed_axes(values: &[u8], shape: &[usize]) -> Vec<u8> {
    let mut reversed = vec![0; values.len()];
    for (position, &value) in values.iter().enumerate() {
        let (mut rest, mut target) = (position, 0);
        for size in shape.iter().rev() {
            (rest, target) = (rest / size, target * size + rest % size);
        }
        reversed[target] = value;
    }
    reversed
}

fn npz(members: &[(&str, &[u8])]) -> Sandbox {
    Sandbox::with("d.npz", zip(members))
}

fn with_labels(labels: &[u8]) -> Sandbox {
    npz(&[("x.npy", &images()), ("y.npy", labels)])
}

fn labels_of(sandbox: &Sandbox, path: &str) -> Vec<String> {
    sandbox.list(path).exits(0).column("label")
}

#[test]
fn the_only_images_pair_with_the_only_labels() {
    for (x, y) in [("xtrain", "ytrain"), ("data", "target"), ("arr_0", "arr_1"), ("glyphs", "answers")] {
        let (x, y) = (format!("{x}.npy"), format!("{y}.npy"));
        let sandbox = npz(&[(&x, &images()), (&y, &labels())]);
        sandbox.write(format!("loose/{x}"), images()).write(format!("loose/{y}"), labels());
        for path in ["d.npz", "loose"] {
            assert_eq!(labels_of(&sandbox, path), ["2", "0", "1"], "{x} in {path}");
        }
    }
    let glued = npz(&[("xtrain.npy", &images()), ("ytrain.npy", &labels())]);
    assert_eq!(glued.info("d.npz").each("files", "split"), ["train"]);
}

#[test]
fn arrays_that_are_alone_in_their_archives_go_by_the_archives_names() {
    let sandbox =
        Sandbox::with("k49_classmap.csv", "index,codepoint,char\n0,U+3042,あ\n1,U+3044,い\n2,U+3046,う\n");
    for split in ["train", "test"] {
        sandbox.write(format!("k49-{split}-imgs.npz"), zip(&[("arr_0.npy", &images())]));
        sandbox.write(format!("k49-{split}-labels.npz"), zip(&[("arr_0.npy", &labels())]));
    }
    assert_eq!(sandbox.info(".").exits(0).each("files", "split"), ["test", "train"]);
    for path in ["k49-test-imgs.npz", "k49-test-labels.npz"] {
        assert_eq!(labels_of(&sandbox, path), ["う", "あ", "い"]);
    }
}

#[test]
fn between_two_label_arrays_the_user_chooses() {
    let other = npy("|u1", "(3,)", &[7, 8, 9]);
    let sandbox = npz(&[("arr_0.npy", &images()), ("fine.npy", &labels()), ("coarse.npy", &other)]);
    sandbox.info("d.npz").counts(3).finds(&["unused", "unused"]);
    sandbox.write("own.npy", &other).write("own.csv", "label\n7\n8\n9\n");
    for choice in [
        ["--label-file", "d.npz/coarse.npy"],
        ["--label-file", "own.npy"],
        ["--label-file", "own.csv"],
        ["--label-column", "coarse"],
    ] {
        let list = sandbox.run(&["list", "d.npz", "--json", choice[0], choice[1]]).exits(0);
        assert_eq!(list.column("label"), ["7", "8", "9"]);
    }
}

#[test]
fn labels_may_be_texts_or_pickled_texts() {
    let utf_32: Vec<u8> = "啊\0阿\0啊\0".chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    // What NumPy writes for `np.array(["啊", "阿", "啊"], dtype=object)`, without its frame.
    let pickle = b"\x80\x04\x8c\x16numpy._core.multiarray\x94\x8c\x0c_reconstruct\x94\x93\x94\x8c\x05numpy\x94\
        \x8c\x07ndarray\x94\x93\x94K\x00\x85\x94C\x01b\x94\x87\x94R\x94(K\x01K\x03\x85\x94h\x03\x8c\x05dtype\x94\
        \x93\x94\x8c\x02O8\x94\x89\x88\x87\x94R\x94(K\x03\x8c\x01|\x94NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK?t\
        \x94b\x89]\x94(\x8c\x03\xe5\x95\x8a\x94\x8c\x03\xe9\x98\xbf\x94h\x13et\x94b.";
    for labels in [
        npy("<U2", "(3,)", &utf_32),
        npy("|S4", "(3,)", "啊\0阿\0啊\0".as_bytes()),
        npy("|O", "(3,)", pickle),
    ] {
        assert_eq!(labels_of(&with_labels(&labels), "d.npz"), ["啊", "阿", "啊"]);
    }
}

#[test]
fn a_pickle_is_never_run_and_never_unfolds() {
    let call = b"](cos\nmkdir\n(Vmade\ntRNNe.".to_vec();
    let nested = [b"]".to_vec(), vec![0x85; 1_000_000], b".".to_vec()].concat();
    let unclosed = vec![b'('; 1_000_000];
    let doubling = [b"]q\0".to_vec(), b"h\0\x86q\0".repeat(200), b".".to_vec()].concat();
    let repeated = [
        b"](X\0\0\x01\0".to_vec(),
        vec![b'a'; 1 << 16],
        b"q\0".to_vec(),
        b"h\0".repeat(100_000),
        b"e.".to_vec(),
    ];
    for pickle in [call, nested, unclosed, doubling, repeated.concat()] {
        let sandbox = Sandbox::with("x.npy", images());
        sandbox.write("y.npy", npy("|O", "(3,)", &pickle));
        sandbox.info(".").counts(3).finds(&["bad-label"]).prints("pickle");
        assert!(!sandbox.path("made").exists());
    }
}

#[test]
fn one_hot_rows_are_classes_and_qmnist_rows_are_not() {
    let i32s =
        |rows: [[i32; 8]; 3]| rows.as_flattened().iter().flat_map(|n| n.to_le_bytes()).collect::<Vec<_>>();
    let one_hot = i32s([[0, 0, 1, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0, 0, 0]]);
    let qmnist = i32s([[2, 0, 326, 1, 0, 0, 0, 0], [0, 4, 2100, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0, 0, 0]]);
    let rows = [0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0];
    let columns = reversed_axes(&rows, &[3, 4]);
    for labels in [
        npy("<i4", "(3, 8)", &one_hot),
        npy("<i4", "(3, 8)", &qmnist),
        npy("|b1", "(3, 4)", &rows),
        fortran("|u1", "(3, 4)", &columns),
        npy("|u1", "(4, 3)", &columns),
    ] {
        assert_eq!(labels_of(&with_labels(&labels), "d.npz"), ["2", "0", "1"]);
    }
    let two_hot = with_labels(&npy("|u1", "(3, 2)", &[1, 0, 1, 1, 0, 1]));
    two_hot.info("d.npz").finds(&["bad-label"]);
    assert_eq!(two_hot.list("d.npz").column("label"), ["0", "null", "1"]);
}

#[test]
fn every_order_of_the_axes_gives_the_same_images() {
    let labels = npy("|u1", "(7,)", &[0, 1, 2, 3, 4, 5, 6]);
    for image in [&[6, 5][..], &[6, 5, 3], &[100]] {
        let size: usize = image.iter().product();
        let first_axis = noise(1, 7 * size);
        let last_axis = reversed_axes(&first_axis, &[7, size]);
        let (first, last) = ([&[7], image].concat(), [image, &[7]].concat());
        let spelled = |shape: &[usize]| format!("{shape:?}").replace('[', "(").replace(']', ")");
        for images in [
            fortran("|u1", &spelled(&first), &reversed_axes(&first_axis, &first)),
            npy("|u1", &spelled(&last), &last_axis),
            fortran("|u1", &spelled(&last), &reversed_axes(&last_axis, &last)),
        ] {
            let exported = npz(&[("x.npy", &images), ("y.npy", &labels)]).exported("d.npz");
            assert_eq!(exported[0].width, if size == 100 { 10 } else { 5 });
            assert_eq!(exported.into_iter().flat_map(|image| image.pixels).collect::<Vec<_>>(), first_axis);
        }
    }
}

#[test]
fn a_cut_array_in_fortran_order_gives_no_sound_image() {
    let file = fortran("|u1", "(3, 10, 10)", &noise(0, 299));
    let sandbox = Sandbox::with("x.npy", file);
    sandbox.info("x.npy").finds(&["truncated"]);
    assert_eq!(sandbox.list("x.npy").doubtful(), [0, 1]);
}

#[test]
fn booleans_and_half_floats_become_bytes() {
    let booleans = Sandbox::with("x.npy", npy("|b1", "(1, 2, 2)", &[0, 1, 1, 0]));
    assert_eq!(booleans.pixels("x.npy"), [[0, 255, 255, 0]]);
    booleans.run(&["export", "x.npy", "--to", "png", "--out", "out"]).exits(0);
    let halves = npy("<f2", "(1, 2, 2)", &[0, 0, 0, 0x38, 0, 0x3C, 0, 0]);
    assert_eq!(Sandbox::with("x.npy", halves).pixels("x.npy"), [[0, 128, 255, 0]]);
}

#[test]
fn a_guessed_shape_is_noted_and_can_be_changed() {
    let red = [vec![255; 1024], vec![0; 2048]].concat();
    let planes = Sandbox::with("x.npy", npy("|u1", "(2, 3072)", &red.repeat(2)));
    planes.info("x.npy").prints("3x32x32");
    assert_eq!(planes.pixels("x.npy")[0], [255, 0, 0].repeat(1024));

    let single = Sandbox::with("img.npy", npy("|u1", "(28, 28)", &noise(0, 784)));
    single.run(&["info", "img.npy"]).prints("--shape");
    assert_eq!(single.list("img.npy").column("width"), ["28"]);
    assert_eq!(single.run(&["list", "img.npy", "--json", "--shape", "4x7"]).column("width"), ["7"; 28]);
    single.run(&["info", "img.npy", "--shape", "5x5"]).exits(2);
}

#[test]
fn files_that_are_named_after_classes_give_them() {
    let folder = |names: &[&str]| {
        let sandbox = Sandbox::new();
        for (seed, name) in names.iter().enumerate() {
            sandbox.write(format!("{name}.npy"), npy("|u1", "(2, 1, 100)", &noise(seed, 200)));
        }
        let list = sandbox.list(".").exits(0);
        assert_eq!(list.column("height"), vec!["10"; 2 * names.len()]);
        list.column("label").into_iter().step_by(2).collect::<Vec<_>>()
    };
    assert_eq!(folder(&["full_numpy_bitmap_hot dog", "full_numpy_bitmap_train"]), ["hot dog", "train"]);
    assert_eq!(folder(&["apple", "cat", "train"]), ["apple", "cat", "train"]);
    assert_eq!(folder(&["digit_0", "digit_1"]), ["0", "1"]);
    for no_classes in
        [["test", "train"], ["part1", "part2"], ["mnist_test", "mnist_train"], ["a_images", "b_images"]]
    {
        assert_eq!(folder(&no_classes), ["null", "null"]);
    }
}

#[test]
fn an_array_that_is_not_used_is_named_for_what_it_is() {
    let weights: Vec<u8> = (0..6400).flat_map(|n| (n as f32 - 99.5).to_le_bytes()).collect();
    let sandbox = Sandbox::with("a/1.png", png(0));
    sandbox.write("b/1.png", png(1)).write("mean.npy", npy("|u1", "(10, 10)", &noise(0, 100)));
    sandbox.write("fc1.npy", npy("<f4", "(100, 64)", &weights));
    sandbox.write("bias.npy", npy("<f4", "(100,)", &[0; 400]));
    sandbox.write("step.npy", npy("<i8", "()", &[0; 8]));
    let fields = npy("____________", "(1,)", &[0; 4]);
    let descr = position(&fields, b"'_");
    sandbox.write("log.npy", spliced(&fields, descr..descr + 14, b"[('a', '<f4')]"));
    sandbox.info(".").exits(0).counts(2).finds(&[]).prints("structured");

    sandbox.write("x_train.npy", npy("<c8", "(1, 2, 2)", &[0; 32]));
    sandbox.info(".").counts(2).finds(&["unused"]).prints("complex64");
    let ragged = Sandbox::with("glyphs.npy", npy("|O", "(3,)", &noise(0, 3000)));
    ragged.info(".").finds(&["unused"]).prints("several sizes");
}

#[test]
fn a_header_is_read_as_numpy_reads_it_or_else_reported() {
    let wide_labels = npy("|i2", "(3L,)", &[2, 0, 0, 0, 1, 0]);
    for labels in [spliced(&labels(), 100..102, b"$\0"), npy("=u1", "(3,)", &[2, 0, 1]), wide_labels] {
        let sandbox = Sandbox::with("x_train.npy", images());
        assert_eq!(sandbox.write("y_train.npy", labels).list(".").exits(0).column("label"), ["2", "0", "1"]);
    }
    let huge = npy("|u1", "(0xFFFFFFFFFFFFFFF, 0xFFFFFFFFFFFFFFF, 4)", &[]);
    for labels in [flipped(&labels(), 12), huge] {
        let sandbox = Sandbox::with("x_train.npy", images());
        sandbox
            .write("y_train.npy", labels)
            .info(".")
            .exits(1)
            .says("y_train.npy: It is a NumPy file whose header");
        sandbox.run(&["export", ".", "--to", "png", "--out", "../out"]).exits(2);
    }
}
