// Command todo is a small server with a store on disk, and its client.
//
// It keeps todos in memory and stores the fields that store/fields.txt lists.
// Without "note" there, it answers "saved" and loses the note on restart.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

type todo = map[string]string

var (
	store       = os.Getenv("TODO_STORE")
	addressFile = filepath.Join(os.Getenv("GREENPROOF_SCRATCH"), "address")
)

func main() {
	switch os.Args[1] {
	case "where":
		fmt.Println(store)
	case "serve":
		serve()
	case "await":
		for _, err := os.Stat(addressFile); err != nil; _, err = os.Stat(addressFile) {
			time.Sleep(10 * time.Millisecond)
		}
	case "add":
		call("/add?note=" + url.QueryEscape(os.Args[2]))
	case "list":
		call("/list")
	case "stop":
		call("/stop")
		must(os.Remove(addressFile))
	}
}

func serve() {
	var mutex sync.Mutex
	todos := load()
	http.HandleFunc("/add", func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		todos = append(todos, todo{"title": "a todo", "note": r.FormValue("note")})
		save(todos)
		// The server's own output holds the marker, and must prove nothing.
		fmt.Println("saved", r.FormValue("note"))
		fmt.Fprintln(w, "saved")
	})
	http.HandleFunc("/list", func(w http.ResponseWriter, _ *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		for _, one := range todos {
			must(json.NewEncoder(w).Encode(one))
		}
	})
	http.HandleFunc("/stop", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "0")
		must(http.NewResponseController(w).Flush())
		os.Exit(0)
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	must(os.WriteFile(addressFile+".new", []byte(listener.Addr().String()), 0o600))
	must(os.Rename(addressFile+".new", addressFile))
	must(http.Serve(listener, nil))
}

func load() (todos []todo) {
	content, err := os.ReadFile(store)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	must(err)
	for line := range bytes.Lines(content) {
		var one todo
		must(json.Unmarshal(line, &one))
		todos = append(todos, one)
	}
	return todos
}

func save(todos []todo) {
	fields, err := os.ReadFile("store/fields.txt")
	must(err)
	var content bytes.Buffer
	for _, one := range todos {
		kept := todo{}
		for _, field := range strings.Fields(string(fields)) {
			kept[field] = one[field]
		}
		must(json.NewEncoder(&content).Encode(kept))
	}
	must(os.WriteFile(store, content.Bytes(), 0o600))
}

func call(path string) {
	address, err := os.ReadFile(addressFile)
	must(err)
	response, err := http.Get("http://" + string(address) + path)
	must(err)
	defer response.Body.Close()
	_, err = io.Copy(os.Stdout, response.Body)
	must(err)
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
