//! What each language defines, and over which lines.

use insta::assert_snapshot;

use crate::code::Source;

pub fn outline(path: &str, text: &str) -> String {
    let source = Source::new(path, text.into());
    source
        .definitions()
        .iter()
        .map(|found| format!("{} {}", found.qualified, found.lines))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn meant(path: &str, text: &str, symbol: &str) -> String {
    let found = Source::new(path, text.into()).find_symbol(symbol);
    found.iter().map(|found| found.lines.to_string()).collect::<Vec<_>>().join(" ")
}

const RUST: &str = "/// Docs.
#[derive(Debug)]
pub struct Store<T> { len: T }
enum Mode { Fast }
const MAX: u8 = 1;
static NAME: &str = \"\";
type Id = u8;
trait Open { fn open(); }
impl<T> Store<T> {
    fn len(&self) {}
}
impl<'a, T> io::Open for &'a mut Store<T> {
    fn open() {}
}
macro_rules! twice { () => {} }
mod inner { fn open() {} }
";

#[test]
fn rust() {
    assert_snapshot!(outline("a.rs", RUST), @"Store 2-3, Store::len 3, Mode 4, Mode::Fast 4, MAX 5, NAME 6, Id 7, Open 8, Open::open 8, Store::len 10, Store::Open::open 13, twice 15, inner 16, inner::open 16");
}

#[test]
fn items_inside_a_rust_macro() {
    let text = "impl A {\n    cfg_unix! {\n        #[inline]\n        fn open() {\n        }\n    }\n}\n";
    assert_eq!(outline("a.rs", text), "A::open 3-5");
}

#[test]
fn a_name_means_the_definition_that_it_fits_most_closely() {
    let cases = [
        ("Store", "2-3"),
        ("Store::len", "10"),
        ("Store<T>.len()", "10"),
        ("Store::open", "13"),
        ("Open::open", "8"),
        ("open", "8 13 16"),
        ("crate::store::inner::open", "16"),
        ("twice!", "15"),
        ("Mode::open", ""),
        ("::", ""),
    ];
    for (symbol, lines) in cases {
        assert_eq!(meant("src/store.rs", RUST, symbol), lines, "{symbol}");
    }
}

#[test]
fn typescript() {
    let text = "export interface Shape { area(): number }
export type Id = string;
export enum Mode { Fast, Slow = 2 }
export const MAX = 1;
@sealed
export default abstract class Box<T> {
  #size = 1;
  @log
  open(): void { const local = 1; }
}
namespace a.b { export function f() {} }
function over(a: string): void;
function over(a: any) {}
";
    assert_snapshot!(outline("a.ts", text), @"Shape 1, Shape::area 1, Id 2, Mode 3, Mode::Fast 3, Mode::Slow 3, MAX 4, Box 5-10, Box::#size 7, Box::open 8-9, a::b 11, a::b::f 11, over 12, over 13");
    assert_eq!(meant("a.ts", text, "over"), "13");
}

#[test]
fn javascript() {
    let text = "function* each() { const step = () => 1; let local; }
const api = { get() {}, put: function () {}, size: 1 };
Box.prototype.open = function () {};
exports.close = () => {};
module.exports.LIMIT = 3;
class Box { static count = 0; }
(function () { function hidden() {} var local = 1; })();
var send = require('send');
res.post = res.send = function send() {};
";
    assert_snapshot!(outline("a.js", text), @"each 1, each::step 1, api 2, api::get 2, api::put 2, Box::open 3, close 4, LIMIT 5, Box 6, Box::count 6, hidden 7, res::post 9, res::send 9");
}

#[test]
fn python() {
    let text = "MAX: int = 1
class Box:
    size = 0
    @property
    def area(self):
        local = 1
        def inner(): pass
    # A remark on what follows.

async def fetch(): ...
type Id = int
";
    assert_snapshot!(outline("a.py", text), @"MAX 1, Box 2-7, Box::size 3, Box::area 4-7, Box::area::inner 7, fetch 10, Id 11");
}

#[test]
fn go() {
    let text = "package a
const (
\tA, B = 1, 2
)
var limit = 3
type Box[T any] struct { size int }
type Shape interface { Area() int }
func (b *Box[T]) Open() {
\tvar local int
}
func New() {}
";
    assert_snapshot!(outline("a.go", text), @"A 3, B 3, limit 5, Box 6, Box::size 6, Shape 7, Shape::Area 7, Box::Open 8-10, New 11");
    assert_eq!(meant("a.go", text, "(*Box).Open"), "8-10");
}

#[test]
fn java() {
    let text = "class Box {
  static final int MAX = 1, MIN = 0;
  Box() {}
  @Override
  public void open() { int local; }
  void open(int how) {}
  enum Mode { FAST }
  record Pair(int a) {}
  interface Shape { int area(); }
}
";
    assert_snapshot!(outline("Box.java", text), @"Box 1-10, Box::MAX 2, Box::MIN 2, Box::Box 3, Box::open 4-5, Box::open 6, Box::Mode 7, Box::Mode::FAST 7, Box::Pair 8, Box::Shape 9, Box::Shape::area 9");
    assert_eq!(meant("Box.java", text, "Box"), "1-10");
    assert_eq!(meant("Box.java", text, "Box.open"), "4-5 6");
}

#[test]
fn c() {
    let text = "#define MAX 1
#define TWICE(x) \\
  ((x) * 2)
typedef struct box { int size; } box;
enum mode { FAST };
static const char *names[] = {0};
int (*handler)(int);
char *open_box(void);
char *open_box(void)
{
  int local = 1;
}
";
    assert_snapshot!(outline("a.c", text), @"MAX 1, TWICE 2-3, box 4, box::box 4, box::box::size 4, mode 5, mode::FAST 5, names 6, handler 7, open_box 8, open_box 9-12");
    assert_eq!(meant("a.c", text, "open_box"), "9-12");
    assert_eq!(meant("a.c", text, "box"), "4");
}

#[test]
fn cpp() {
    let text = "namespace shop {
template <typename T>
class Box {
 public:
  ~Box();
  T &open();
  bool operator<(const Box &other) const { return true; }
};
template <typename T>
T &Box<T>::open() {
}
using Id = int;
}
";
    assert_snapshot!(outline("a.h", text), @"shop 1-13, shop::Box 2-8, shop::Box::~Box 5, shop::Box::open 6, shop::Box::operator< 7, shop::Box::open 9-11, shop::Id 12");
    assert_eq!(meant("a.h", text, "Box::open"), "9-11");
    assert_eq!(meant("a.h", text, "Box::operator <"), "7");
}

#[test]
fn elsewhere_a_symbol_is_a_word_with_the_block_under_it() {
    let crystal =
        "# total adds up\nclass Cart\n  def pay\n    total\n  end\n  def total\n    1\n  end\nend\n";
    assert_eq!(meant("a.cr", crystal, "Cart.total"), "6-8");
    assert_eq!(meant("a.cr", crystal, "tot"), "");
    assert_eq!(meant("a.md", "See Setup.\n## Setup\nRun it.\n### More\ntext\n\n## Next\n", "Setup"), "2-5");
    assert_eq!(meant("a.toml", "[server]\nport = 1\n\n[client]\n", "server"), "1-2");
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let text = format!("fn f() {{ {}1{} }}", "(".repeat(20_000), ")".repeat(20_000));
    assert_eq!(outline("a.rs", &text), "f 1");
}
