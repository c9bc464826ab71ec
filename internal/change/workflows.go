package change

import "path"

// InWorkflows reports whether a file lies in the folder from which GitHub takes workflows.
func InWorkflows(file string) bool { return path.Dir(file) == ".github/workflows" }
