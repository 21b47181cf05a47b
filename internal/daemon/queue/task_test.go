package queue

import (
	"encoding/json"
	"testing"

	"t2l/internal/account/remote"
)

func TestATaskOfVersion1KeepsItsPlace(t *testing.T) {
	var task Task
	err := json.Unmarshal([]byte(`{"version":1,"account":"tom","folder":"t2l/Letter","uid_validity":77,"uid":5,"request":"letter"}`), &task)
	if want := (Task{Version: 1, Account: "tom", Folder: "t2l/Letter", Ref: remote.IMAPRef(77, 5), Request: "letter"}); err != nil || task != want {
		t.Errorf("got %+v, %v", task, err)
	}
}
