## The command line

time-format = %Y-%m-%d %H:%M:%S
ask-pin = Card PIN:
ask-file-password = Certificate password:
ask-proxy-password = Proxy password:
out-done = Done.
out-status = { $environment }. Open requests: { $open }. Need a decision: { $attention }. Ready tags: { $ready }.
out-audit = The journal verifies: { $count } events, last hash { $head }.
out-requests =
    { $count ->
        [0] No request.
        [one] 1 request.
       *[other] { $count } requests.
    }
out-next-try = Next try: { $time }
out-sandbox = Simulated back office at { $url }
out-contract-drafted = Draft saved in { $path }. Left to decide:
out-demo-initialise = Reading the blank tags ({ $count }) and asking the simulated back office to initialise them…
out-demo-bind = Writing each tag and binding it to a made-up truck…
out-demo-tally = Bound: { $bound }. In doubt: { $doubt }. Refused: { $refused }. Waiting: { $waiting }. Signatures: { $signatures }.

## Sheets

column-client = Client
column-operation = Operation
column-tid = Tag (TID)
column-placa = Plate
column-token = Token
column-sent = In doubt since
column-request = Request
column-reason = Cause
column-answer = The back office's answer
