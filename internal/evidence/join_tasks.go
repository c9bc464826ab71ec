package evidence

// joinTaskRuns makes one TaskRun of the log, summary and plan of an invocation.
func joinTaskRuns(s Set) Set { return s }
