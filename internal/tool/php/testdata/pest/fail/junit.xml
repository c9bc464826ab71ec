<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="CLI Arguments" tests="7" assertions="6" errors="1" failures="1" skipped="0" time="0.097179">
    <testsuite name="Tests\Green\CalcTest" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" tests="4" assertions="4" errors="0" failures="0" skipped="0" time="0.009412">
      <testcase name="testAdds" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="5" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.008506"/>
      <testcase name="test_keeps_zero" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="6" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000295"/>
      <testsuite name="Tests\Green\CalcTest::testIsPositive" tests="2" assertions="2" errors="0" failures="0" skipped="0" time="0.000611">
        <testcase name="testIsPositive with data set #0" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="10" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000427"/>
        <testcase name="testIsPositive with data set &quot;two&quot;" file="/home/runner/work/demo/demo/tests/Green/CalcTest.php" line="10" class="Tests\Green\CalcTest" classname="Tests.Green.CalcTest" assertions="1" time="0.000184"/>
      </testsuite>
    </testsuite>
    <testsuite name="Tests\Red\TotalTest" file="/home/runner/work/demo/demo/tests/Red/TotalTest.php" tests="3" assertions="2" errors="1" failures="1" skipped="0" time="0.087767">
      <testcase name="testRounds" file="/home/runner/work/demo/demo/tests/Red/TotalTest.php" line="5" class="Tests\Red\TotalTest" classname="Tests.Red.TotalTest" assertions="1" time="0.086769">
        <failure type="PHPUnit\Framework\ExpectationFailedException">Tests\Red\TotalTest::testRounds
Failed asserting that 3 is identical to 4.

/home/runner/work/demo/demo/tests/Red/TotalTest.php:5</failure>
      </testcase>
      <testcase name="testThrows" file="/home/runner/work/demo/demo/tests/Red/TotalTest.php" line="6" class="Tests\Red\TotalTest" classname="Tests.Red.TotalTest" assertions="0" time="0.000753">
        <error type="RuntimeException">Tests\Red\TotalTest::testThrows
RuntimeException: boom

/home/runner/work/demo/demo/tests/Red/TotalTest.php:6</error>
      </testcase>
      <testcase name="testSums" file="/home/runner/work/demo/demo/tests/Red/TotalTest.php" line="7" class="Tests\Red\TotalTest" classname="Tests.Red.TotalTest" assertions="1" time="0.000245"/>
    </testsuite>
  </testsuite>
</testsuites>
