<?xml version="1.0" encoding="UTF-8"?>

<testsuites>
<testsuite name="TestResults" errors="0" tests="5" failures="0" time="0.776879361">
<testcase classname="CalcTests.CalcTests" name="testRounds" time="0.127931058">
</testcase>
<testcase classname="CalcTests.CalcTests" name="testAdds" time="0.13495582">
</testcase>
<testcase classname="CalcTests.StoreTests" name="testInserts" time="0.184659364">
</testcase>
<testcase classname="CalcTests.StoreTests" name="testConnects" time="0.185119909">
</testcase>
<testcase classname="CalcTests.StoreTests" name="testQueries" time="0.14421321">
</testcase>
</testsuite>
</testsuites>
