<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="/home/runner/work/demo/demo/tests/Hook" tests="2" assertions="0" errors="1" warnings="0" failures="0" skipped="1" time="0.000000">
    <testsuite name="Tests\Hook\HookTest" file="/home/runner/work/demo/demo/tests/Hook/HookTest.php" tests="2" assertions="0" errors="1" warnings="0" failures="0" skipped="1" time="0.000000">
      <testcase name="testOne" class="Tests\Hook\HookTest" classname="Tests.Hook.HookTest" file="/home/runner/work/demo/demo/tests/Hook/HookTest.php" line="6" assertions="0" time="0.000000">
        <error type="RuntimeException">Tests\Hook\HookTest::testOne
RuntimeException: no database

/home/runner/work/demo/demo/tests/Hook/HookTest.php:5</error>
      </testcase>
      <testcase name="testTwo" class="Tests\Hook\HookTest" classname="Tests.Hook.HookTest" file="/home/runner/work/demo/demo/tests/Hook/HookTest.php" line="7" assertions="0" time="0.000000">
        <skipped/>
      </testcase>
    </testsuite>
  </testsuite>
</testsuites>
