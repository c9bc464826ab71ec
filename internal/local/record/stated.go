package record

import (
	"strconv"
	"time"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// statedTimeSlack allows for a report from a container whose clock is a little off.
const statedTimeSlack = time.Minute

var (
	xmlTime  = lazyre.New(`<(?:testsuites?\s[^>]*?\btimestamp|Times\s[^>]*?\bstart)=["']([^"']+)`)
	jsonTime = lazyre.New(`^\s*\{[^\[]*?"start(?:Time)?"\s*:\s*(\d{13})`)
)

// statedTime returns the latest time at which a report may have begun by its
// own account. Copying or touching an old report does not change that.
func statedTime(head []byte) (time.Time, bool) {
	if match := jsonTime.FindSubmatch(head); match != nil {
		milliseconds, err := strconv.ParseInt(string(match[1]), 10, 64)
		return time.UnixMilli(milliseconds), err == nil
	}
	var latest time.Time
	for _, match := range xmlTime.FindAllSubmatch(head, -1) {
		stated, err := time.Parse(time.RFC3339, string(match[1]))
		if err != nil {
			// Without a zone, it may be the westernmost one.
			stated, err = time.ParseInLocation("2006-01-02T15:04:05", string(match[1]), time.FixedZone("", -12*60*60))
		}
		// Some writers give the year 1 or 1970 for no time at all.
		if err == nil && stated.Year() > 1970 && stated.After(latest) {
			latest = stated
		}
	}
	return latest, !latest.IsZero()
}
