<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="CalcTest" filepath="test/calc_test.rb" skipped="0" failures="0" errors="0" tests="2" assertions="2" time="5.6903999961832596e-05">
    <testcase name="test_zero" lineno="4" classname="CalcTest" assertions="1" time="4.5984000053067575e-05" file="test/calc_test.rb">
    </testcase>
    <testcase name="test_adds" lineno="3" classname="CalcTest" assertions="1" time="1.0919999908765021e-05" file="test/calc_test.rb">
    </testcase>
  </testsuite>
</testsuites>
