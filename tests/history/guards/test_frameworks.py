"""What is a test, and what skips one, in each framework."""

import pytest

from defectscan.history.guards.outline import read_outline

# A file with the tests `kept` and `off`, of which the second is skipped, and with things that only
# look like a test. `kept` holds the word `marker`, and nothing after it does.
SAMPLES = {
    "pytest.py": '''
def helper():
    def test_inner(): pass
SOURCE = """
def test_in_a_string(): pass
"""
class TestCart:
    @pytest.mark.skipif(WINDOWS, reason="slow")
    async def test_kept(
        self,
    ):
        if WINDOWS:
            pytest.skip()
        text = """
marker"""
    # def test_in_a_comment(self): pass
    @pytest.mark.skip(
        reason="flaky",
    )
    def test_off(self): pass
''',
    "jest.ts": """
const quote = /[`"]/
describe('cart', () => {
  it.each([
    [1, 2],
  ])('kept', (a) => {
    marker()
  })
  /*
  it('in a comment', () => {})
  */
  describe.skip('inner', () => {
    test(
      "off",
      () => {},
    )
  })
})
""",
    "playwright.ts": """
test.beforeEach('log in', async () => {})
test.describe('cart', () => {
  test('kept', async () => {
    await test.step('pay', () => marker())
  })
  test.skip('off', async () => {})
})
""",
    "NUnit.cs": """
public class CartTests
{
    [TestCase(1, ExpectedResult = 2)]
    public int Kept(int a)
    {
        return marker();
    }
    [Test, Ignore("flaky")]
    public void Off<T>() { }
}
""",
    "google.cc": """
TEST_F(Cart, Kept) {
#ifdef _WIN32
  GTEST_SKIP();
#endif
  marker();
}
INSTANTIATE_TEST_CASE_P(All, Cart, Values("a"));
TEST(Cart,
     DISABLED_Off) {
}
""",
    "catch.cpp": 'TEST_CASE("kept", "[a]") {\n  marker();\n}\nTEST_CASE("off", "[.]") {\n}\n',
    "unity.c": """
void test_declared(void);
TEST_IMPL(kept)
{
  goto done;
done:
  marker();
}
static void test_off(void) {
  TEST_IGNORE();
}
""",
    "Junit.java": """
class CartTest {
  @ParameterizedTest
  @ValueSource(ints = {
      1, 2
  })
  void kept(int a) throws Exception {
    marker();
  }
  private void testHelper(int a) {
  }
  @Disabled @Test public void off() {}
}
""",
    "Junit3.java": """
public class CartTest extends TestCase {
  public void testKept() {
    marker();
  }
  @Ignore
  public void testOff() {}
}
""",
    "Junit.kt": """
class CartSpec {
    @Nested
    inner class `with items` {
        @Test
        fun `kept`() {
            marker()
        }
        fun helper() = 1
        @Test @Disabled fun off() {}
    }
}
""",
    "Kotest.kt": 'class A : StringSpec({\n  "kept" {\n    marker()\n  }\n  xtest("off") {}\n})\n',
    "Xunit.cs": """
public class CartTests
{
    [Theory]
    [InlineData(@"a\\")]
    public async Task Kept(string a)
    {
        marker();
    }
    void Helper() { }
    [Fact(Skip = "flaky")]
    public void Off() { }
}
""",
    "a_test.go": """
func TestMain(m *testing.M) {}
func TestKept(t *testing.T) {
\tif testing.Short() {
\t\tt.Skip()
\t}
\tt.Run("sub", func(t *testing.T) { _ = `
marker` })
}
func (s *Suite) TestOff() {
\ts.T().Skip("flaky")
}
""",
    "lib.rs": """
fn product<'a>(a: &'a str) -> char { '"' }
#[cfg(test)]
mod tests {
    #[tokio::test]
    async fn kept() {
        let text = r#"
marker "a" "#;
    }
    fn helper() {}
    #[test]
    #[ignore = "slow"]
    fn off() {}
}
""",
    "rspec.rb": """
RSpec.describe Cart do
  it 'kept' do
    skip 'slow' if windows?
    expect_offense(<<~RUBY)
      it 'in a heredoc' do
    marker
    RUBY
  end
  context "when empty" do
    xit "off" do
    end
  end
end
""",
    "minitest.rb": """
class CartTest < Minitest::Test
  def test_kept
    marker
  end
  test "off" do
    skip "flaky"
  end
end
""",
    "Unit.php": """<?php
class CartTest extends TestCase
{
    /**
     * @test
     */
    public function kept(): void
    {
        marker();
    }
    public function helper() {}
    #[Test]
    public function off()
    {
        $this->markTestSkipped('flaky');
    }
}
""",
    "pest.php": """<?php
it('kept', function () {
    marker();
});
test('off', fn () => 1)->skip();
""",
    "XCTest.swift": """
final class CartTests: XCTestCase {
    func testKept() async throws {
        let text = #\"""
            \"""
            \"""#
        marker()
    }
    func testHelper(_ a: Int) {}
    func testOff() throws {
        throw XCTSkip("flaky")
    }
}
""",
    "Testing.swift": """
@Suite struct CartTests {
    @Test("Keeps it", arguments: [
        1, 2,
    ])
    func kept(a: Int) {
        marker()
    }
    @Test(.disabled("flaky")) func off() {}
}
""",
    "a_test.dart": """
void main() {
  group('cart', () {
    testWidgets('kept', (tester) async {
      marker();
    });
    test(Case.off, () {
    }, skip: 'flaky');
  });
}
""",
    "MUnit.scala": """
class CartSuite extends munit.FunSuite:
  test("kept"):
    marker()
  test("off".ignore) {}
""",
    "FlatSpec.scala": """
class CartSpec extends AnyFlatSpec {
  "A cart" should "kept" in {
    marker()
  }
  ignore should "off" in {}
}
""",
    "Specs2.scala": """
class CartSpec extends Specification {
  "A cart" should {
    "kept" >> {
      marker()
    }
    "off" in {
      skipped
    }
  }
}
""",
    "a.bats": """
@test "kept" {
  [ $# = 0 ] || skip
  marker
}
@test 'off' {
  skip "flaky"
}
""",
    "shunit.sh": "testKept() {\n  marker\n}\nsetUp() { :; }\ntest_off() {\n  startSkipping\n}\n",
}


@pytest.mark.parametrize("path", SAMPLES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_tests_are_found_with_their_ends_and_their_skips(path, line_end):
    outline = read_outline(path, SAMPLES[path].replace("\n", line_end).encode())
    kept, off = (each for each in outline.definitions if not each.is_group)
    assert kept.name.lower().endswith("kept") and off.name.lower().endswith("off")
    assert kept.name in SAMPLES[path].split("\n")[kept.line - 1] or path == "jest.ts"
    assert (kept.is_skipped, off.is_skipped) == (False, True)
    assert "marker" in outline.text_of(kept) and kept.last < off.first
