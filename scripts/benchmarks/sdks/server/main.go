// A stand-in for the Messages and Files API on loopback, over TLS. A question says what its reply
// is to be, as in "deltas=300 files=2 size=50000 pace=10 latency=100 input=0 formulas=0".
//
// It writes its authority's certificate to the file named by its argument, prints its URL, and
// ends when its standard input closes.
package main

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"math/big"
	"net"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

type object = map[string]any

// Times are in milliseconds: between events, and before each reply about a file. With `formulas`,
// every fifth delta is a whole inline formula, and a paragraph has 400 deltas.
type work struct{ deltas, files, size, pace, latency, input, formulas int }

var (
	setting = regexp.MustCompile(`(deltas|files|size|pace|latency|input|formulas)=(\d+)`)
	words   = []string{"Factor the ", "left side: ", "$x^2 - 2x", " = x(x - 2)$", ", so that ", "$\\frac{x}{2}$ ", "is 0 or 1 — ", "no more.\n\n"}
	piece   = append([]byte("\x89PNG\r\n\x1a\n"), bytes.Repeat([]byte{7}, 1<<18)...)
	replies sync.Map
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// The type comes first, as in real traffic, whose events also carry padding.
func event(kind, fields string) []byte {
	return fmt.Appendf(nil, "event: %s\ndata: {\"type\":\"%s\"%s   }\n\n", kind, kind, fields)
}

func text(value any) string { return string(must(json.Marshal(value))) }

func (w work) delta(i int) string {
	switch {
	case w.formulas == 0:
		return words[i%len(words)]
	case i%400 == 398:
		return "**no more**.\n\n"
	case i%10 == 4:
		return fmt.Sprintf(`$x_{%d}^2 + \frac{1}{2}$ `, i)
	case i%10 == 9:
		return fmt.Sprintf(`\(\sqrt{%d} \le y\) `, i)
	}
	return []string{"Factor the ", "left side, ", "so that ", "we find "}[i%5]
}

func (w work) events() [][]byte {
	events := [][]byte{event("message_start", `,"message":{"id":"msg_1","type":"message","role":"assistant","model":"claude-sonnet-5-6","content":[],"stop_reason":null,"stop_sequence":null,"usage":{"input_tokens":500,"output_tokens":1}}`)}
	index := 0
	block := func(start object, kind, field string, pieces []string) {
		events = append(events, event("content_block_start", fmt.Sprintf(`,"index":%d,"content_block":%s`, index, text(start))))
		for _, piece := range pieces {
			events = append(events, event("content_block_delta", fmt.Sprintf(`,"index":%d,"delta":{"type":"%s","%s":%s}`, index, kind, field, text(piece))))
		}
		events = append(events, event("content_block_stop", fmt.Sprintf(`,"index":%d`, index)))
		index++
	}
	prose := make([]string, w.deltas)
	for i := range prose {
		prose[i] = w.delta(i)
	}
	block(object{"type": "text", "text": ""}, "text_delta", "text", append(prose, " $\\boxed{0, 2}$"))

	input := text(object{"command": "python - <<'EOF'\nprint(6 * 7)\n" + strings.Repeat("total += 1\n", w.input/11) + "EOF"})
	var pieces []string
	for ; len(input) > 100; input = input[100:] {
		pieces = append(pieces, input[:100])
	}
	block(object{"type": "server_tool_use", "id": "srvtoolu_1", "name": "bash_code_execution", "input": object{}}, "input_json_delta", "partial_json", append(pieces, input))
	outputs := []object{}
	for i := range w.files {
		outputs = append(outputs, object{"type": "bash_code_execution_output", "file_id": fmt.Sprintf("file_%d_%d_%d", i, w.size, w.latency)})
	}
	result := object{"type": "bash_code_execution_result", "stdout": "42\n", "stderr": "", "return_code": 0, "content": outputs}
	block(object{"type": "bash_code_execution_tool_result", "tool_use_id": "srvtoolu_1", "content": result}, "", "", nil)
	return append(events, event("message_delta", `,"delta":{"stop_reason":"end_turn","stop_sequence":null},"usage":{"output_tokens":900}`), event("message_stop", ""))
}

func messages(out http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	asked := map[string]int{}
	for _, match := range setting.FindAllSubmatch(body, -1) {
		asked[string(match[1])] = must(strconv.Atoi(string(match[2])))
	}
	w := work{asked["deltas"], asked["files"], asked["size"], asked["pace"], asked["latency"], asked["input"], asked["formulas"]}
	reply, _ := replies.LoadOrStore(w, sync.OnceValue(w.events))
	out.Header().Set("content-type", "text/event-stream; charset=utf-8")
	for _, event := range reply.(func() [][]byte)() {
		if _, err := out.Write(event); err != nil {
			return
		}
		if w.pace > 0 {
			out.(http.Flusher).Flush()
			time.Sleep(time.Duration(w.pace) * time.Millisecond)
		}
	}
}

func file(out http.ResponseWriter, request *http.Request) {
	var number, size, latency int
	must(fmt.Sscanf(request.PathValue("id"), "file_%d_%d_%d", &number, &size, &latency))
	time.Sleep(time.Duration(latency) * time.Millisecond)
	if !strings.HasSuffix(request.URL.Path, "/content") {
		out.Header().Set("content-type", "application/json")
		io.WriteString(out, text(object{"id": request.PathValue("id"), "type": "file", "filename": fmt.Sprintf("plot_%d.png", number), "mime_type": "image/png", "size_bytes": size, "created_at": "2026-01-01T00:00:00Z"}))
		return
	}
	out.Header().Set("content-type", "application/octet-stream")
	out.Header().Set("content-length", strconv.Itoa(size))
	for ; size > 0; size -= len(piece) {
		if _, err := out.Write(piece[:min(size, len(piece))]); err != nil {
			return
		}
	}
}

func certificate(authorityFile string) tls.Certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	leafKey := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	authority := &x509.Certificate{SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "Benchmark"}, NotBefore: from, NotAfter: until, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
	leaf := &x509.Certificate{SerialNumber: big.NewInt(2), Subject: pkix.Name{CommonName: "Loopback"}, NotBefore: from, NotAfter: until, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	signed := must(x509.CreateCertificate(rand.Reader, authority, authority, &key.PublicKey, key))
	must(0, os.WriteFile(authorityFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), 0o600))
	chain := must(x509.CreateCertificate(rand.Reader, leaf, must(x509.ParseCertificate(signed)), &leafKey.PublicKey, key))
	return tls.Certificate{Certificate: [][]byte{chain}, PrivateKey: leafKey}
}

func main() {
	http.HandleFunc("POST /v1/messages", messages)
	http.HandleFunc("GET /v1/files/{id}", file)
	http.HandleFunc("GET /v1/files/{id}/content", file)
	identity := certificate(os.Args[1])
	// So that plain_server.py can stand in the same place. The key lasts as long as this process.
	http.HandleFunc("GET /identity", func(out http.ResponseWriter, _ *http.Request) {
		pem.Encode(out, &pem.Block{Type: "CERTIFICATE", Bytes: identity.Certificate[0]})
		pem.Encode(out, &pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(identity.PrivateKey))})
	})
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	server := http.Server{
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{identity}},
		ErrorLog:  log.New(io.Discard, "", 0),
	}
	go server.ServeTLS(listener, "", "")
	fmt.Println("https://" + listener.Addr().String())
	io.Copy(io.Discard, os.Stdin)
}
