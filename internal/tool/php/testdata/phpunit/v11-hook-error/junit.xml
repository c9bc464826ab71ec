<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="CLI Arguments" tests="4" assertions="4" errors="0" failures="0" skipped="0" time="0.004035">
    <testsuite name="Tests\Green\CalcTest" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" tests="4" assertions="4" errors="0" failures="0" skipped="0" time="0.004035">
      <testcase name="testAdds" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="5" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.003135"/>
      <testcase name="test_keeps_zero" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="6" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000318"/>
      <testsuite name="Tests\Green\CalcTest::testIsPositive" tests="2" assertions="2" errors="0" failures="0" skipped="0" time="0.000582">
        <testcase name="testIsPositive with data set #0" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="10" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000406"/>
        <testcase name="testIsPositive with data set &quot;two&quot;" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="10" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000176"/>
      </testsuite>
    </testsuite>
    <testsuite name="Tests\Hook\HookTest" file="/home/runner/work/demo/demo/tests/Hook/HookTest.php" tests="0" assertions="0" errors="0" failures="0" skipped="0" time="0.000000"/>
  </testsuite>
</testsuites>
