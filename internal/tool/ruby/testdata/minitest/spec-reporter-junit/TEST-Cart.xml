<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="Cart" filepath="test/calc_test.rb" skipped="0" failures="0" errors="0" tests="1" assertions="1" time="2.3233999968397256e-05">
    <testcase name="test_0001_sums its lines" lineno="7" classname="Cart" assertions="1" time="2.3233999968397256e-05" file="test/calc_test.rb">
    </testcase>
  </testsuite>
</testsuites>
