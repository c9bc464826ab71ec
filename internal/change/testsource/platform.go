package testsource

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
)

// Platform is an operating system that CI runs on.
type Platform string

// The platforms.
const (
	Linux   Platform = "Linux"
	MacOS   Platform = "macOS"
	Windows Platform = "Windows"
)

var platformNames = map[Platform]words.List{
	Linux:   "linux ubuntu unix posix",
	MacOS:   "macos mac osx darwin unix posix",
	Windows: "windows win win32 win64 nt mswin mingw",
}

// PlatformsIn returns the platforms that a text names.
func PlatformsIn(text string) []Platform {
	named := words.Split(text)
	return slices.DeleteFunc([]Platform{Linux, MacOS, Windows}, func(p Platform) bool { return !platformNames[p].HasAny(named) })
}

// IsOfPlatform reports whether the switch goes by the platform.
func (c Condition) IsOfPlatform() bool {
	return len(PlatformsIn(c.Text)) > 0 || strings.Contains(c.Text, "the platform")
}

// MayRunOn reports whether a switch that goes by the platform may let its tests run on this one.
func (c Condition) MayRunOn(p Platform) bool {
	isCompound := strings.Contains(c.Text, " and ") || strings.Contains(c.Text, "&&") || strings.Contains(c.Text, "!")
	named := slices.Contains(PlatformsIn(c.Text), p)
	return isCompound || named == strings.Contains(c.Text, " unless ")
}

// Variable returns the environment variable that the switch alone goes by, and whether its tests need it to be set.
func (c Condition) Variable() (name string, needed bool) {
	clause, needed := strings.CutPrefix(strings.Replace(c.Text, "left out", "skipped", 1), skippedUnless)
	name, state, _ := strings.Cut(strings.TrimPrefix(clause, skippedWhen), " is ")
	if isVariable := name == strings.ToUpper(name) && state != "true"; !isVariable || strings.Contains(state, " ") {
		return "", false
	}
	return name, needed
}
