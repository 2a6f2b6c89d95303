//! Ruby, C#, Kotlin, PHP, Swift and shell, and the macros of C and C++.

use insta::assert_snapshot;

use super::symbols::{meant, outline};
use super::{Project, symbol, verdict};

#[test]
fn ruby() {
    let text = "module Shop
  QUERY = <<~SQL
select 1
  SQL
  class Cart < Base
    attr_reader :items
    def save!
      save
    rescue Busy
      retry
    end
    def save = true
    def self.[](id) = find(id)
    def <=>(other) = 0
  end
end
";
    assert_snapshot!(outline("a.rb", text), @"Shop 1-16, Shop::QUERY 2-4, Shop::Cart 5-15, Shop::Cart::items 6, Shop::Cart::save! 7-11, Shop::Cart::save 12, Shop::Cart::[] 13, Shop::Cart::<=> 14");
    for (name, lines) in
        [("Cart#save!", "7-11"), ("Shop::Cart.save", "12"), ("Cart.[]", "13"), ("<=>", "14"), ("find", "")]
    {
        assert_eq!(meant("a.rb", text, name), lines, "{name}");
    }
}

#[test]
fn csharp() {
    let text = "namespace Shop;
class Cart {
    int a = 1, b;
    [Obsolete]
    public int Size { get; }
    public static Cart operator +(Cart a, Cart b) => a;
#if FAST
    void Fast() {}
#else
    void Slow() { Wait(1); }
#endif
}
";
    assert_snapshot!(outline("a.cs", text), @"Shop::Cart 2-12, Shop::Cart::a 3, Shop::Cart::b 3, Shop::Cart::Size 4-5, Shop::Cart::operator+ 6, Shop::Cart::Fast 8, Shop::Cart::Slow 10");
    assert_eq!(verdict("a.cs", text, symbol("Slow"), &text.replace("(1)", "(2)")), "changed a.cs:10");
}

#[test]
fn kotlin() {
    let text = "class Cart(val size: Int, other: Int) {
  companion object {
    const val MAX = 1
  }
  @Test
  fun `adds up (twice)`() {
    val local = 1
  }
}
fun List<Cart>.total() =
  sumOf { it.size }
";
    assert_snapshot!(outline("a.kt", text), @"Cart 1-9, Cart::size 1, Cart::MAX 3, Cart::adds up (twice) 5-8, List::total 10-11");
    assert_eq!(meant("a.kt", text, "Cart.`adds up (twice)`"), "5-8");
}

#[test]
fn a_function_that_a_syntax_error_hides_is_found_by_its_keyword() {
    let text = "class Cart {\n  fun odd() = 1 +* ) 2\n\n  fun total(): Int {\n    return 1\n  }\n}\n";
    assert_eq!(meant("a.kt", text, "Cart.total"), "4-6");
}

#[test]
fn php() {
    let text = "<?php
namespace Shop;
class Cart {
    const MAX = 1;
    private array $items;
    #[Pure]
    public function total() {
    }
}
define('DEBUG', true);
";
    assert_snapshot!(outline("a.php", text), @"Cart 3-9, Cart::MAX 4, Cart::items 5, Cart::total 6-8, DEBUG 10");
    assert_eq!(meant("a.php", text, "Shop\\Cart->total()"), "6-8");
    assert_eq!(meant("a.php", text, "Cart::$items"), "5");
}

#[test]
fn swift() {
    let text = "struct Cart {
  var size: Int { let local = 1; return local }
  init() {}
}
extension Cart {
  @inlinable
  func move(from a: Int, to b: Int) {}
  func move(by a: Int, _ b: Int) {}
  static func == (a: Cart, b: Cart) -> Bool { true }
}
";
    assert_snapshot!(outline("a.swift", text), @"Cart 1-4, Cart::size 2, Cart::init 3, Cart 5-10, Cart::move 6-7, Cart::move 8, Cart::== 9");
    for (name, lines) in
        [("Cart", "1-4"), ("Cart.move(by:_:)", "8"), ("move(from:to:)", "6-7"), ("Cart.==", "9")]
    {
        assert_eq!(meant("a.swift", text, name), lines, "{name}");
    }
}

#[test]
fn shell() {
    let text =
        "export LIMIT=3\nusage\nusage() {\n  cat <<EOF\n}\nEOF\n  local a=1\n}\nfunction log.warn { :; }\n";
    assert_snapshot!(outline("a.sh", text), @"LIMIT 1, usage 3-8, log.warn 9");
    assert_eq!(meant("a.sh", text, "log.warn"), "9");
}

#[test]
fn macros_hide_no_function_of_c() {
    let text = "local int flush OF((stream *s));
ZEXTERN int ZEXPORT flush(s, mode)
    stream *s;
    int mode;
{
#ifdef FAST
    if (s->fast) {
#else
    if (s->slow) {
#endif
        list_for_each(item, s) { drain(item, '}'); }
    }
}
DECLARE_LOCK(lock)

static void __printf(1, 2) warn(const char *format, ...) __releases(lock) {}
int (length)(state *s) { return 0; }
void (*handler(int signal))(int) { return 0; }
#if 0
void broken( { isn't code
#endif
TEST_IMPL(drains) { drain(0); }
";
    let cases = [
        ("flush", "2-13"),
        ("warn", "16"),
        ("length", "17"),
        ("handler", "18"),
        ("drains", "22"),
        ("drain", ""),
        ("list_for_each", ""),
    ];
    for (name, lines) in cases {
        assert_eq!(meant("a.c", text, name), lines, "{name}");
    }
}

#[test]
fn macros_hide_no_member_of_a_cpp_class() {
    let text = "BEGIN_NAMESPACE
namespace shapes {
class SHAPES_API Circle final : public Shape<int> {
  Q_OBJECT
 public:
  explicit Circle(int r) NOEXCEPT : r_{r}, name_(R\"x(})x\") {
  }
  CONSTEXPR auto area() const LOCKS_EXCLUDED(mu_) -> double { return r_; }
  operator std::string() const { return name_; }
 private:
  double r_ = 1;
};
void run() try {
} catch (...) {
}
}
";
    assert_snapshot!(outline("a.h", text), @"shapes 2-16, shapes::Circle 3-12, shapes::Circle::Circle 6-7, shapes::Circle::area 8, shapes::Circle::operatorstd.string 9, shapes::Circle::r_ 11, shapes::run 13-15");
    assert_eq!(meant("a.h", text, "Circle::operator std::string"), "9");
}

#[test]
fn an_overload_is_named_by_its_parameters() {
    let java = "class J {
  int find() { return 0; }
  int find(final String a) { return 1; }
  int find(String[] a) { return 2; }
  int find(Map<String, Long> a, int b) { return 3; }
  int only(int a) { return 4; }
}
";
    let cases = [
        ("J.find()", "2"),
        ("J.find(String)", "3"),
        ("find(java.lang.String)", "3"),
        ("find(String[])", "4"),
        ("find(Map, int)", "5"),
        ("find(Map<String,Long> a, int b)", "5"),
        ("find(double)", "2 3 4 5"),
        ("only()", "6"),
    ];
    for (name, lines) in cases {
        assert_eq!(meant("J.java", java, name), lines, "{name}");
    }
    let cpp = "struct A {\n  int at(int i = 0) { return 1; }\n  int at(int i) const { return 2; }\n};\n";
    assert_eq!([meant("a.cc", cpp, "A::at(int)"), meant("a.cc", cpp, "A::at(int) const")], ["2", "3"]);

    let judged = |after: String| verdict("J.java", java, symbol("find(String)"), &after);
    assert_eq!(judged(java.replace("return 1", "return 9")), "changed J.java:3");
    assert_eq!(judged(java.replace("return 2", "return 9")), "intact J.java:3");
}

#[test]
fn layout_is_told_from_meaning() {
    let same = [
        ("rb", "def a\n  f('x', [1])\nend\n", "def a\n    f(\"x\", [\n1,\n])\nend\n"),
        ("cs", "class A { int[] a = { 1 }; }", "class A\n{\n  int[] a = { 1, };\n}"),
        ("kt", "fun a() { f(1)\ng() }\n", "fun a() {\n  f(\n    1,\n  )\n  g()\n}\n"),
        ("php", "<?php f('a', [1]);", "<?php\nf(\"a\", [\n1,\n]);"),
        ("swift", "func a() { f([1]) }\n", "func a() {\n  f([\n1,\n])\n}\n"),
        ("sh", "if a; then b >c; fi\n", "if a\nthen\n  b > c\nfi\n"),
    ];
    let different = [
        ("rb", "f -1\n", "f - 1\n"),
        ("rb", "f [1]\n", "f[1]\n"),
        ("rb", "a\nb\n", "a b\n"),
        ("rb", "'#{a}'\n", "\"#{a}\"\n"),
        ("rb", "a(<<X)\n b\nX\n", "a(<<X)\n  b\nX\n"),
        ("cs", "var a = $\"a {b}\";", "var a = $\"a  {b}\";"),
        ("kt", "fun a() { b\n-c }\n", "fun a() { b -c }\n"),
        ("kt", "fun a() { b\n[c] }\n", "fun a() { b[c] }\n"),
        ("php", "<?php f('$a');", "<?php f(\"$a\");"),
        ("swift", "func a() { b\n(c) }\n", "func a() { b(c) }\n"),
        ("sh", "a\nb\n", "a b\n"),
        ("sh", "rm $a/b\n", "rm $a /b\n"),
        ("sh", "a=b c\n", "a= b c\n"),
        ("sh", "a 2>b\n", "a 2 >b\n"),
    ];
    for (state, cases) in [("reformatted", &same[..]), ("changed", &different)] {
        for (extension, before, after) in cases {
            let found = verdict(&format!("a.{extension}"), before, serde_json::json!({}), after);
            assert!(found.starts_with(state), "{before:?} to {after:?} is {found}");
        }
    }
}

#[test]
fn no_change_passes_that_may_be_inside_a_guessed_definition() {
    let text = "sub first {\n  1;\n}\n\nsub total {\n  print <<X;\nsum\nX\n  return 2;\n}\n\n# Last.\nsub last {\n  3;\n}\n";
    let judged = |from, to| verdict("a.pl", text, symbol("total"), &text.replace(from, to));
    assert_eq!(judged("return 2", "return 9"), "changed a.pl:5-6");
    assert_eq!(judged("1;", "9;"), "intact a.pl:5-6");
    assert_eq!(judged("3;", "9;"), "intact a.pl:5-6");
    assert_eq!(judged("Last", "Final"), "intact a.pl:5-6");

    let called_first =
        "total(function()\n  go()\nend)\n\nif ok then\n  function total()\n    return 1\n  end\nend\n";
    assert!(
        verdict("a.lua", called_first, symbol("total"), &called_first.replace('1', "2"))
            .starts_with("changed")
    );
    let make = "build: a\n\tcc a\n\ntest: b\n\trun\n";
    assert_eq!(verdict("Makefile", make, symbol("build"), &make.replace("run", "go")), "intact Makefile:1-2");
}

/// The first release calls a citation `unknown` if it cannot read the digest of its lines.
#[test]
fn the_first_release_can_read_only_the_definitions_that_it_would_find() {
    let is_readable = |path, text: &str, name| {
        let marks = Project::with(path, text).cite(path, symbol(name)).unwrap().marks.unwrap();
        crate::code::digest::Digest::parse(&marks.lines).is_some()
    };
    assert!(is_readable("a.rb", "def a\n  1\nend\n", "a"));
    assert!(!is_readable("a.rb", "def a\n  1\nrescue\n  2\nend\n", "a"));
    assert!(is_readable("a.c", "int a(void) {\n}\n", "a"));
    let class = "class API Circle : public Shape {\npublic:\n  int a() const {\n    return 1;\n  }\nprivate:\n  int b = 1;\n};\n";
    assert!(!is_readable("a.cc", class, "Circle::a"));
}

#[test]
fn any_part_of_a_file_can_be_outlined() {
    let text = "template<class T> class A B(x) : C { A() : a{1} {} operator()( } \"é\n#if 0\n#else\n R\"é( } catch ( {\n@é fun ( class é <<X\n";
    for extension in ["c", "cc", "cs", "kt", "swift", "rb", "sh", "php", "yml", "toml", "json", "lua"] {
        let cuts = text.char_indices().map(|(at, _)| at).step_by(3);
        for part in cuts.flat_map(|at| [&text[..at], &text[at..]]) {
            let source = crate::code::Source::new(&format!("a.{extension}"), part.into());
            let found = source.definitions().iter().cloned().chain(source.find_symbol("A(é)"));
            assert!(
                found.into_iter().all(|found| source.whole().contains(found.lines)),
                "{extension}: {part:?}"
            );
        }
    }
}
