fn main() {
    // The profiles are compiled in, so a new one must be noticed.
    println!("cargo::rerun-if-changed=src/language/profiles");
}
