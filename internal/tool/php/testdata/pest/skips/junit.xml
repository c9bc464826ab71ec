<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="CLI Arguments" tests="10" assertions="6" errors="0" failures="0" skipped="3" time="0.183832">
    <testsuite name="Tests\Green\CalcTest" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" tests="4" assertions="4" errors="0" failures="0" skipped="0" time="0.012873">
      <testcase name="testAdds" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="5" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.011621"/>
      <testcase name="test_keeps_zero" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="6" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000355"/>
      <testsuite name="Tests\Green\CalcTest::testIsPositive" tests="2" assertions="2" errors="0" failures="0" skipped="0" time="0.000898">
        <testcase name="testIsPositive with data set #0" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="10" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000698"/>
        <testcase name="testIsPositive with data set &quot;two&quot;" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="10" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000200"/>
      </testsuite>
    </testsuite>
    <testsuite name="Tests\Skips\DbTest" file="/home/runner/work/demo/demo/tests/Skips/DbTest.php" tests="3" assertions="0" errors="0" failures="0" skipped="3" time="0.088104">
      <testcase name="testInserts" file="/home/runner/work/demo/demo/tests/Skips/DbTest.php" line="5" class="Tests\Skips\DbTest" classname="Tests.Skips.DbTest" assertions="0" time="0.078713">
        <skipped/>
      </testcase>
      <testcase name="testSearches" file="/home/runner/work/demo/demo/tests/Skips/DbTest.php" line="6" class="Tests\Skips\DbTest" classname="Tests.Skips.DbTest" assertions="0" time="0.008728">
        <skipped/>
      </testcase>
      <testcase name="testLater" file="/home/runner/work/demo/demo/tests/Skips/DbTest.php" line="7" class="Tests\Skips\DbTest" classname="Tests.Skips.DbTest" assertions="0" time="0.000662">
        <skipped/>
      </testcase>
    </testsuite>
    <testsuite name="Tests\Odd\OddTest" file="/home/runner/work/demo/demo/tests/Odd/OddTest.php" tests="3" assertions="2" errors="0" failures="0" skipped="0" time="0.082855">
      <testcase name="testAssertsNothing" file="/home/runner/work/demo/demo/tests/Odd/OddTest.php" line="5" class="Tests\Odd\OddTest" classname="Tests.Odd.OddTest" assertions="0" time="0.068543"/>
      <testcase name="testOld" file="/home/runner/work/demo/demo/tests/Odd/OddTest.php" line="6" class="Tests\Odd\OddTest" classname="Tests.Odd.OddTest" assertions="1" time="0.013735"/>
      <testcase name="testWarns" file="/home/runner/work/demo/demo/tests/Odd/OddTest.php" line="7" class="Tests\Odd\OddTest" classname="Tests.Odd.OddTest" assertions="1" time="0.000576"/>
    </testsuite>
  </testsuite>
</testsuites>
