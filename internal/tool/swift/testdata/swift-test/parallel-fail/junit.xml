<?xml version="1.0" encoding="UTF-8"?>

<testsuites>
<testsuite name="TestResults" errors="0" tests="5" failures="1" time="0.7278009200000001">
<testcase classname="CalcTests.CalcTests" name="testAdds" time="0.087759017">
</testcase>
<testcase classname="CalcTests.CalcTests" name="testRounds" time="0.201519038">
<failure message="failed"></failure>
</testcase>
<testcase classname="CalcTests.StoreTests" name="testConnects" time="0.21772059">
</testcase>
<testcase classname="CalcTests.StoreTests" name="testInserts" time="0.133301003">
</testcase>
<testcase classname="CalcTests.StoreTests" name="testQueries" time="0.087501272">
</testcase>
</testsuite>
</testsuites>
