require "simplecov"
SimpleCov.start { enable_coverage :branch }
require "minitest/autorun"
require_relative "../lib/calc"

class CalcTest < Minitest::Test
  def test_add
    assert_equal 3, Calc.add(1, 2)
  end
end
