<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="CLI Arguments" tests="10" assertions="6" errors="1" failures="1" skipped="3" time="0.038149">
    <testsuite name="Tests\Green\CalcTest" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" tests="4" assertions="4" errors="0" failures="0" skipped="0" time="0.012345">
      <testcase name="testAdds" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="5" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.011556"/>
      <testcase name="test_keeps_zero" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="6" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000248"/>
      <testsuite name="Tests\Green\CalcTest::testIsPositive" tests="2" assertions="2" errors="0" failures="0" skipped="0" time="0.000541">
        <testcase name="testIsPositive with data set #0" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="10" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000371"/>
        <testcase name="testIsPositive with data set &quot;two&quot;" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="10" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000170"/>
      </testsuite>
    </testsuite>
    <testsuite name="Tests\Skips\DbTest" file="/home/runner/work/demo/demo/tests/Skips/DbTest.php" tests="3" assertions="0" errors="0" failures="0" skipped="3" time="0.015563">
      <testcase name="testInserts" file="/home/runner/work/demo/demo/tests/Skips/DbTest.php" line="5" class="Tests\Skips\DbTest" classname="Tests.Skips.DbTest" assertions="0" time="0.004925">
        <skipped/>
      </testcase>
      <testcase name="testSearches" file="/home/runner/work/demo/demo/tests/Skips/DbTest.php" line="6" class="Tests\Skips\DbTest" classname="Tests.Skips.DbTest" assertions="0" time="0.000265">
        <skipped/>
      </testcase>
      <testcase name="testLater" file="/home/runner/work/demo/demo/tests/Skips/DbTest.php" line="7" class="Tests\Skips\DbTest" classname="Tests.Skips.DbTest" assertions="0" time="0.010373">
        <skipped/>
      </testcase>
    </testsuite>
    <testsuite name="Tests\Red\TotalTest" file="/home/runner/work/demo/demo/tests/Red/TotalTest.php" tests="3" assertions="2" errors="1" failures="1" skipped="0" time="0.010240">
      <testcase name="testRounds" file="/home/runner/work/demo/demo/tests/Red/TotalTest.php" line="5" class="Tests\Red\TotalTest" classname="Tests.Red.TotalTest" assertions="1" time="0.009588">
        <failure type="PHPUnit\Framework\ExpectationFailedException">Tests\Red\TotalTest::testRounds
Failed asserting that 3 is identical to 4.

/home/runner/work/demo/demo/tests/Red/TotalTest.php:5</failure>
      </testcase>
      <testcase name="testThrows" file="/home/runner/work/demo/demo/tests/Red/TotalTest.php" line="6" class="Tests\Red\TotalTest" classname="Tests.Red.TotalTest" assertions="0" time="0.000486">
        <error type="RuntimeException">Tests\Red\TotalTest::testThrows
RuntimeException: boom

/home/runner/work/demo/demo/tests/Red/TotalTest.php:6</error>
      </testcase>
      <testcase name="testSums" file="/home/runner/work/demo/demo/tests/Red/TotalTest.php" line="7" class="Tests\Red\TotalTest" classname="Tests.Red.TotalTest" assertions="1" time="0.000166"/>
    </testsuite>
  </testsuite>
</testsuites>
