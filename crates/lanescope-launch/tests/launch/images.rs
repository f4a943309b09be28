use lanescope_ir::image::{Dimension, Format, ImageType, Picture, Texel};
use lanescope_ir::interface::{Count, Holds, Interface, Place, Resource};
use lanescope_launch::image::{plane, png, texel};
use lanescope_launch::npy::{Element, Layout};
use lanescope_launch::number::Number;
use lanescope_launch::{Bound, Data, Error, Form, Request, bind};
use proptest::prelude::*;

use crate::binding::{contents, launch};
use crate::{assert_refused, bytes, seeded};

const PLANE: ImageType = ImageType {
    dimension: Dimension::Plane,
    is_array: false,
    is_multisampled: false,
    is_storage: false,
    format: None,
    texel: Some(Texel::Float),
};

fn format(name: &str) -> Format {
    Format::named(name).unwrap()
}

fn declared(name: &str) -> ImageType {
    ImageType { format: Some(format(name)), texel: Some(format(name).texel()), ..PLANE }
}

fn resources(holds: Holds) -> Vec<Resource> {
    let place = Place::Binding { set: 0, binding: 0, count: Count::One };
    vec![Resource { holds, used: true, ..Resource::new(place, vec!["it".to_owned()], None) }]
}

fn bound(ty: ImageType, data: Data) -> Result<Bound, Error> {
    let request = Request { groups: [1; 3], slots: vec![("it".parse()?, data)], push: None };
    bind(Interface { resources: resources(Holds::Image(ty)), ..Interface::default() }, request)
}

/// The format, the size and the bytes that the kernel gets.
fn fitted(ty: ImageType, data: Data) -> (&'static str, [u32; 3], Vec<u8>) {
    let bound = bound(ty, data).unwrap();
    let picture = bound.descriptors[0].picture.unwrap();
    (picture.format.name(), picture.size, contents(&bound, "it").0.to_vec())
}

fn array(number: Number, shape: &[u64], bytes: &[u8]) -> Data {
    Data {
        form: Form::Array(Layout { element: Element::Number(number), shape: shape.to_vec() }),
        ..Data::raw(bytes.to_vec())
    }
}

fn file(picture: Picture, texels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    png::write(&mut file, picture, texels).unwrap();
    file
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

#[test]
fn arrays_take_the_declared_format_or_else_their_own() {
    let rgb = || array(Number::U8, &[1, 2, 3], &[0, 51, 255, 1, 2, 3]);
    assert_eq!(fitted(PLANE, rgb()), ("rgba8", [2, 1, 1], vec![0, 51, 255, 255, 1, 2, 3, 255]));
    assert_eq!(fitted(declared("rg32f"), rgb()).2[..8], floats(&[0.0, 0.2]));
    assert_eq!(fitted(declared("r16ui"), rgb()).2, [0, 0, 1, 0]);
    assert_eq!(fitted(PLANE, array(Number::F64, &[1, 1], &0.5f64.to_le_bytes())), ("r32f", [1; 3], floats(&[0.5])));
    let volume = ImageType { dimension: Dimension::Volume, texel: Some(Texel::Signed), ..PLANE };
    assert_eq!(fitted(volume, array(Number::I8, &[3, 2, 1], &[9; 6])), ("r8i", [1, 2, 3], vec![9; 6]));
}

#[test]
fn a_png_file_takes_the_declared_format_and_its_grey_is_in_each_colour() {
    let grey = || Data::read(&file(plane(format("r8"), [2, 1, 1]), &[51, 255])[..], 0).unwrap();
    assert_eq!(fitted(PLANE, grey()), ("rgba8", [2, 1, 1], vec![51, 51, 51, 255, 255, 255, 255, 255]));
    assert_eq!(fitted(declared("r32f"), grey()).2, floats(&[0.2, 1.0]));
    assert_eq!(fitted(ImageType { texel: Some(Texel::Unsigned), ..PLANE }, grey()).0, "rgba8ui");
    assert_eq!(fitted(declared("r32ui"), grey()).2, [51, 0, 0, 0, 255, 0, 0, 0]);
}

#[test]
fn a_palette_has_from_one_to_256_whole_colours() {
    for length in 0..800_usize {
        let mut file = Vec::new();
        let mut encoder = ::png::Encoder::new(&mut file, 1, 1);
        encoder.set_color(::png::ColorType::Indexed);
        encoder.set_palette(vec![7; length]);
        encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
        let data = Data::read(&file[..], 0);
        if (3..=768).contains(&length) && length.is_multiple_of(3) {
            assert_eq!(bytes(&data.unwrap()), [7, 7, 7, 255]);
        } else {
            assert!(data.unwrap_err().message.contains("damaged"), "{length}");
        }
    }
}

#[test]
fn floats_are_saved_from_black_to_white_and_deep_formats_keep_their_bits() {
    let read = |name, texels: &[u8]| Data::read(&file(plane(format(name), [1, 1, 1]), texels)[..], 0).unwrap();
    assert_eq!(bytes(&read("rgba32f", &floats(&[-1.0, 0.2, f32::NAN, 7.0]))), [0, 51, 0, 255]);
    assert_eq!(bytes(&read("bgra8", &[1, 2, 3, 4])), [3, 2, 1, 4]);
    assert_eq!(bytes(&read("rg16", &[1, 2, 3, 4])), [1, 2, 3, 4, 0, 0, 255, 255]);
}

#[test]
fn smaller_levels_are_means_and_layers_keep_their_number() {
    let data = || Data::load("image:r32f:2x2x2/2:iota:f32:8").unwrap();
    let [layers, volume] = [ImageType { is_array: true, ..PLANE }, ImageType { dimension: Dimension::Volume, ..PLANE }];
    assert_eq!(fitted(layers, data()).2[32..], floats(&[1.5, 5.5]));
    assert_eq!(fitted(volume, data()).2[32..], floats(&[3.5]));
    assert_eq!(fitted(PLANE, Data::load("image:r8:3x1/2:u8:1,2,3,9").unwrap()).2, [1, 2, 3, 9]);
}

#[test]
fn what_does_not_fit_is_refused() {
    let cube = ImageType { dimension: Dimension::Cube, ..PLANE };
    for (ty, data, words) in [
        (PLANE, "0=image:rgba9:4x4", "the formats are rgba8"),
        (PLANE, "0=image:rgba8", "has no size"),
        (PLANE, "0=image:rgba8:4x0", "`4x0` is not the size"),
        (PLANE, "0=image:rgba8:65536x65536", "more than the limit"),
        (PLANE, "0=image:r8:1x1:image:r8:1x1", "itself"),
        (PLANE, "0=image:rg8:2x2:u8:1,2", "take 8 bytes, but the data has 2"),
        (PLANE, "0=image:r8:2x2/2:u8:1,2", "or 5 with all its levels"),
        (PLANE, "0=image:r8:4x2/4", "at most 3 levels"),
        (PLANE, "0=image:r8:2x2x2", "is a 2D image, so its size cannot be 2x2x2"),
        (PLANE, "0=image:r8ui:2x2", "an image of floats, but r8ui holds unsigned integers"),
        (PLANE, "0=zeros:16", "needs a format and a size\nuse --bind 0=image:rgba32f:16x16"),
        (PLANE, "0=image:r8:1x1 0=sampler:", "has no sampler"),
        (PLANE, "0=sampler:sharp", "`sharp` says nothing"),
        (PLANE, "0=sampler:lod=2..1", "not a range"),
        (PLANE, "0=sampler:mip=cubic", "not one of none, nearest, linear"),
        (PLANE, "", "nothing is bound to binding 0"),
        (declared("r32f"), "0=image:r16f:2x2", "declared as r32f, but its image is r16f"),
        (cube, "0=image:r8:2x2x12", "six square layers"),
    ] {
        assert_refused(launch(resources(Holds::Image(ty)), data), words);
    }
    assert_refused(launch(resources(Holds::Sampler), "0=zeros:4"), "is a sampler");
    assert_refused(launch(resources(Holds::Combined(PLANE)), "0=sampler: 0=sampler:"), "given twice");
    assert_refused(bound(PLANE, array(Number::U8, &[1, 1, 5], &[0; 5])), "shape (rows, columns)");
}

fn any_format() -> impl Strategy<Value = Format> {
    prop::sample::select(Format::all().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_texel_that_is_written_back_reads_the_same(format in any_format(), raw: [u8; 16]) {
        let (colour, mut written) = (texel::read(format, &raw[..format.bytes() as usize]), vec![0; format.bytes() as usize]);
        texel::write(format, colour, &mut written);
        prop_assert_eq!(format!("{:?}", texel::read(format, &written)), format!("{colour:?}"));
    }

    #[test]
    fn any_spelling_fills_its_image_or_is_refused(
        format in any_format(),
        rest in "[0-4]{0,1}(x[0-7]){0,3}(/[0-4])?(:(zeros:[0-9]{1,2}|u8:1|iota:f16:[0-9]{1,2}|sampler:|local:4))?",
        dimension in prop::sample::select(vec![Dimension::Line, Dimension::Volume, Dimension::Cube, Dimension::Buffer]),
    ) {
        let text = format!("image:{format:?}:{rest}");
        let ty = ImageType { dimension, texel: None, ..PLANE };
        if let Ok(bound) = Data::load(&text).and_then(|data| bound(ty, data)) {
            let size = contents(&bound, "it").0.len() as u64;
            prop_assert!(size == bound.descriptors[0].picture.unwrap().bytes() && Data::inline_size(&text) >= Some(size));
        }
    }

    #[test]
    fn any_sampler_is_read_or_refused_by_a_word(items in prop::collection::vec("(mag|lod|u|é)?=?(linear|repeat|[0-9.]{0,4}|nan)", 0..3)) {
        match Data::load(&format!("sampler:{}", items.join(","))) {
            Ok(data) => prop_assert!(matches!(data.form, Form::Sampler(_))),
            Err(error) => prop_assert!(error.message.starts_with('`')),
        }
    }

    #[test]
    fn damaged_png_files_are_whole_or_refused(edits in prop::collection::vec((8..80_usize, any::<u8>()), 0..3), end in 8..120_usize) {
        let mut file = file(plane(format("rgba8"), [3, 2, 1]), &(0..24).collect::<Vec<u8>>());
        for (place, byte) in edits {
            file[place] = byte;
        }
        match Data::read(&file[..end.min(file.len())], 0) {
            Ok(data) => prop_assert_eq!(bytes(&data).len(), 24),
            Err(error) => prop_assert!(error.message.contains("damaged")),
        }
    }
}
