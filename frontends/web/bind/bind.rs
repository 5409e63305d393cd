//! `bind MODULE.wasm FOLDER` writes the module there, with the JavaScript that calls it and its types.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bind MODULE.wasm FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen
        .input_path(module)
        .out_name("tura")
        .web(true)?
        .typescript(true)
        .remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
