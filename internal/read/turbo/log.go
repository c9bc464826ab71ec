// Package turbo reads what Turborepo prints and the JSON that it writes.
package turbo

// rootPackage is the package of a task in the workspace's root.
const rootPackage = "//"
