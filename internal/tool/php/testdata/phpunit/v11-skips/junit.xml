<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="CLI Arguments">
    <testsuite name="Tests\Green\CalcTest" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" tests="4" assertions="4" errors="0" failures="0" skipped="0" time="0.011834">
      <testcase name="testAdds" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="5" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.011078"/>
      <testcase name="test_keeps_zero" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="6" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000220"/>
      <testsuite name="Tests\Green\CalcTest::testIsPositive" tests="2" assertions="2" errors="0" failures="0" skipped="0" time="0.000536">
        <testcase name="testIsPositive with data set #0" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="10" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000379"/>
        <testcase name="testIsPositive with data set &quot;two&quot;" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="10" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000157"/>
      </testsuite>
    </testsuite>
    <testsuite name="Tests\Skips\DbTest" file="/home/runner/work/demo/demo/tests/Skips/DbTest.php" tests="3" assertions="0" errors="0" failures="0" skipped="3" time="0.020306">
      <testcase name="testInserts" file="/home/runner/work/demo/demo/tests/Skips/DbTest.php" line="5" class="Tests\Skips\DbTest" classname="Tests.Skips.DbTest" assertions="0" time="0.004727">
        <skipped/>
      </testcase>
      <testcase name="testSearches" file="/home/runner/work/demo/demo/tests/Skips/DbTest.php" line="6" class="Tests\Skips\DbTest" classname="Tests.Skips.DbTest" assertions="0" time="0.000204">
        <skipped/>
      </testcase>
      <testcase name="testLater" file="/home/runner/work/demo/demo/tests/Skips/DbTest.php" line="7" class="Tests\Skips\DbTest" classname="Tests.Skips.DbTest" assertions="0" time="0.015375">
        <skipped/>
      </testcase>
    </testsuite>
    <testsuite name="Tests\Class\RedisTest" file="/home/runner/work/demo/demo/tests/Class/RedisTest.php" tests="0" assertions="0" errors="0" failures="0" skipped="0" time="0.000000"/>
  </testsuite>
</testsuites>
