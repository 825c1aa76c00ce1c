"""Prints what Anthropic's own SDK makes of the fake API: N replies, then one file."""

import json
import os
import ssl
import sys

import anthropic

trust = ssl.create_default_context(cafile=os.environ["MATHSOLVER_CA_FILE"])
client = anthropic.Anthropic(max_retries=0, http_client=anthropic.DefaultHttpxClient(verify=trust))

for _ in range(int(sys.argv[1])):
    try:
        with client.messages.stream(
            model="claude-sonnet-5-6", max_tokens=100, messages=[{"role": "user", "content": "Hi"}]
        ) as stream:
            message = stream.get_final_message()
        print(json.dumps(message.model_dump(mode="json", exclude_none=True, warnings=False)))
    except anthropic.APIStatusError as error:
        print(json.dumps({"error": error.body["error"]["type"]}))

name = client.files.retrieve_metadata("file_plot").filename
print(json.dumps({"filename": name, "size": len(client.files.download("file_plot").read())}))
