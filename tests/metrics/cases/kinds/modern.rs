impl<'a, T: Clone> fmt::Display for cart::Cart<'a, T> where T: ?Sized {
    pub(crate) async unsafe fn total(&self, f: impl Fn(&&u8) -> bool) -> Result<u8> { // expect Cart::total 12 8
        let Some(a) = self.a else { return Ok(0) };
        let nothing = || b'{';
        if let Some(b) = a && b > 1 { }
        'outer: loop { break 'outer; }
        /* a /* nested */ comment { */
        match a? {
            1 | 2 => r#"" if {"#,
            n if n > 3 => "",
            _ => "",
        }
    }
}

trait Shape { fn area(&self); fn sides(&self) -> u8 { 0 } } // expect Shape::sides 1 1
fn outer() { fn inner() {} } // expect outer 1 1 // expect outer::inner 1 1
unsafe extern "C" { pub safe fn abs(a: i32) -> i32; }

cfg_rt! {
    pub fn spawn(a: bool) { if a { } } // expect spawn 1 2
    cfg_net! { impl Socket { fn open() { } } } // expect Socket::open 1 1
}
cfg_if::cfg_if! {
    if #[cfg(unix)] {
        fn unix() { } // expect unix 1 1
    } else {
        fn other() { } // expect other 1 1
    }
}
macro_rules! twice { ($a:expr) => { $a; $a }; }
