<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="4"
	failures="0"
	disabled="1"
	skipped="1"
	hostname=""
	time="0"
	timestamp="2026-12-25T19:45:31"
	>
	<testcase name="calc.adds" classname="calc.adds" time="0.0184898" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="reads a file (big)" classname="reads a file (big)" time="0.0089371" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="db.inserts" classname="db.inserts" time="0.00664874" status="notrun">
		<skipped message="SKIP_RETURN_CODE=77"/>
		<system-out></system-out>
	</testcase>
	<testcase name="old.parses" classname="old.parses" time="0" status="disabled">
		<system-out>Disabled</system-out>
	</testcase>
</testsuite>
