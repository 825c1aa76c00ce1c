// The whole job on Anthropic's Go SDK. Arguments: a file of questions, how many at once, a folder.
// With HTTP2=1 it multiplexes.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

var background = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func download(client *anthropic.Client, id, stem string) string {
	var name string
	var metadata sync.WaitGroup
	metadata.Go(func() {
		name = must(client.Files.GetMetadata(background, id, anthropic.FileGetMetadataParams{})).Filename
	})
	response := must(client.Files.Download(background, id, anthropic.FileDownloadParams{}))
	defer response.Body.Close()
	draft := must(os.Create(stem + id))
	must(io.Copy(draft, response.Body))
	draft.Close()
	metadata.Wait()
	must(0, os.Rename(draft.Name(), stem+name))
	return stem + name
}

func solve(client *anthropic.Client, question, stem string) {
	stream := client.Messages.NewStreaming(background, anthropic.MessageNewParams{
		Model:     "claude-sonnet-5-6",
		MaxTokens: 32000,
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(question))},
		Tools:     []anthropic.ToolUnionParam{{OfCodeExecutionTool20260521: &anthropic.CodeExecutionTool20260521Param{}}},
	})
	defer stream.Close()
	var text, input strings.Builder
	var downloads sync.WaitGroup
	var figures []*string
	for stream.Next() {
		event := stream.Current()
		text.WriteString(event.Delta.Text)
		input.WriteString(event.Delta.PartialJSON)
		if event.ContentBlock.Type == "bash_code_execution_tool_result" {
			for _, output := range event.ContentBlock.AsBashCodeExecutionToolResult().Content.Content {
				path := new(string)
				figures = append(figures, path)
				downloads.Go(func() { *path = download(client, output.FileID, stem) })
			}
		}
	}
	must(0, stream.Err())
	downloads.Wait()
	for _, path := range figures {
		fmt.Fprintf(&text, "\n![](%s)", *path)
	}
	must(0, os.WriteFile(stem+"draft", fmt.Appendf(nil, "# %s\n%s\n```\n%s\n```\n", question, &text, &input), 0o644))
	must(0, os.Rename(stem+"draft", stem+"report.md"))
}

func main() {
	questions := strings.Split(string(must(os.ReadFile(os.Args[1]))), "\n")
	transport := &http.Transport{MaxIdleConnsPerHost: 2000, ForceAttemptHTTP2: true, Protocols: new(http.Protocols)}
	transport.Protocols.SetHTTP1(os.Getenv("HTTP2") != "1")
	transport.Protocols.SetHTTP2(os.Getenv("HTTP2") == "1")
	if os.Getenv("HTTP2") == "1" {
		transport.MaxConnsPerHost = 8 // Or each of the first requests would dial its own.
	}
	client := anthropic.NewClient(option.WithHTTPClient(&http.Client{Transport: transport}))
	numbers := make(chan int)
	var lanes sync.WaitGroup
	for range must(strconv.Atoi(os.Args[2])) {
		lanes.Go(func() {
			for number := range numbers {
				solve(&client, questions[number], filepath.Join(os.Args[3], strconv.Itoa(number)+"_"))
			}
		})
	}
	for number := range questions {
		numbers <- number
	}
	close(numbers)
	lanes.Wait()
}
