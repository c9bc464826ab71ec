<?xml version="1.0" encoding="UTF-8"?><testsuite name="nosetests" tests="5" errors="0" failures="2" skip="1"><testcase classname="tests.test_cart.CartTest" name="test_add" time="0.000"></testcase><testcase classname="tests.test_cart.CartTest" name="test_net" time="0.000"><skipped type="unittest.case.SkipTest" message="offline"><![CDATA[Exception: offline
]]></skipped></testcase><testcase classname="tests.test_cart.CartTest" name="test_total" time="0.000"><failure type="builtins.AssertionError" message="2 != 3"><![CDATA[Traceback (most recent call last):
  File "/opt/python/lib/python3.9/unittest/case.py", line 59, in testPartExecutor
    yield
  File "/opt/python/lib/python3.9/unittest/case.py", line 592, in run
    self._callTestMethod(testMethod)
  File "/opt/python/lib/python3.9/unittest/case.py", line 550, in _callTestMethod
    method()
  File "/home/runner/work/shop/shop/tests/test_cart.py", line 5, in test_total
    def test_total(self): self.assertEqual(2, 3 if os.environ.get("BREAK") else 2)
  File "/opt/python/lib/python3.9/unittest/case.py", line 837, in assertEqual
    assertion_func(first, second, msg=msg)
  File "/opt/python/lib/python3.9/unittest/case.py", line 830, in _baseAssertEqual
    raise self.failureException(msg)
AssertionError: 2 != 3
]]></failure></testcase><testcase classname="tests.test_cart" name="test_plain" time="0.000"><failure type="builtins.AssertionError" message="plain broke"><![CDATA[Traceback (most recent call last):
  File "/opt/python/lib/python3.9/unittest/case.py", line 59, in testPartExecutor
    yield
  File "/opt/python/lib/python3.9/unittest/case.py", line 592, in run
    self._callTestMethod(testMethod)
  File "/opt/python/lib/python3.9/unittest/case.py", line 550, in _callTestMethod
    method()
  File "/opt/python/lib/python3.9/site-packages/nose/case.py", line 197, in runTest
    self.test(*self.arg)
  File "/home/runner/work/shop/shop/tests/test_cart.py", line 8, in test_plain
    assert not os.environ.get("BREAK"), "plain broke"
AssertionError: plain broke
]]></failure></testcase><testcase classname="tests.test_cart" name="test_told" time="0.000"></testcase></testsuite>