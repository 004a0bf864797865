impl<'a, T> Tr for S<'a, T> where T: Fn(&'a u8) -> u8 + ?Sized {
    fn a<'b>(&'b self) -> Option<&'b T> where Self: Sized, for<'c> T: X<'c> { self.x()?; None } // expect S::a 1 1
}
fn b() -> char { let s = r#"}"#; let c = || 1; '{' } // expect b 1 1
fn c(x: Option<u8>) -> u8 { match x { Some(1 | 2) => 1, Some(_) => 2, None => 3 } } // expect c 1 3
/* a /* nested { */ } */
pub const unsafe extern "C" fn d(x: &&u8) { if let Some(y) = x { } else { } } // expect d 1 2
trait T { fn e(&self); fn f(&self) { loop { } } } // expect T::f 1 2
macro_rules! m { ($a:expr) => { if $a { } }; } // expect m! 1 2
async fn g() { let Some(a) = b else { return }; } // expect g 1 2
fn h() { assert!(a && b); println!("{}", if a { 1 } else { 2 }); } // expect h 1 3
