<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="DbTest" filepath="test/db_test.rb" skipped="2" failures="0" errors="0" tests="2" assertions="0" time="0.00012257300011242478">
    <testcase name="test_searches" lineno="4" classname="DbTest" assertions="0" time="8.448700009466847e-05" file="test/db_test.rb">
    <skipped type="Minitest::Skip"/>
    </testcase>
    <testcase name="test_inserts" lineno="3" classname="DbTest" assertions="0" time="3.8086000017756305e-05" file="test/db_test.rb">
    <skipped type="Minitest::Skip"/>
    </testcase>
  </testsuite>
</testsuites>
