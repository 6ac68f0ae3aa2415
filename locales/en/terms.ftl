## Words that the window, the command line and documents share

environment-treinamento = Training
environment-homologacao = Acceptance testing
environment-producao = Production
operation-initialise = Initialisation
operation-bind = Binding
overdue = Open for too long
days-left =
    { $days ->
        [0] Expires today
        [one] Expires in 1 day
       *[other] Expires in { $days } days
    }
pin-pad = Type the PIN on the reader's keypad.
pin-system = Windows will ask for the PIN in a dialog of its own.
windows-store = Windows' store
stock-days =
    { $days ->
        [0] Covers less than a day offline
        [one] Covers 1 day offline
       *[other] Covers { $days } days offline
    }
tags-exported =
    { $count ->
        [0] No tag exported.
        [one] 1 tag exported.
       *[other] { $count } tags exported.
    }
tags-imported =
    { $count ->
        [0] No new tag in the list.
        [one] 1 tag imported.
       *[other] { $count } tags imported.
    }
left-behind =
    { $count ->
        [0] This environment's sending, backups and webhooks stop until it is back in use.
        [one] 1 open request stops until this environment is back in use, as do its backups and webhooks.
       *[other] { $count } open requests stop until this environment is back in use, as do its backups and webhooks.
    }
by-hand = Entered by a supervisor, with no reply from the back office
vehicles-removed =
    { $count ->
        [one] 1 vehicle removed.
       *[other] { $count } vehicles removed.
    }
doubts-exported =
    { $count ->
        [0] No request is in doubt.
        [one] 1 doubt exported.
       *[other] { $count } doubts exported.
    }

## A request's state, and what it waits for

state-held = Held
state-queued = Queued
state-sending = Sending
state-polling = Pending
state-done = Done
state-refused = Refused
state-in_doubt = In doubt
state-exhausted = Exhausted
state-withdrawn = Withdrawn
state-abandoned = Abandoned
wait-undo = There is still time to undo it
wait-sender = Waits for the window or “ivce queue run”
wait-key = Waits for the certificate
wait-link = Waits for the connection
wait-turn = Waits for its turn
wait-retry = Waits for the next try
wait-reply = Waits for the reply
wait-grant = Waits for the back office's grant
wait-query = Asking the back office
wait-person = Waits for a decision

## A tag's state

tag-blank = Blank
tag-requested = Requested
tag-granted = To be written
tag-ready = Ready
tag-dispatched = At another station
tag-suspect = Suspect
tag-fitted = Fitted
tag-bound = Bound
tag-refused = Refused
tag-scrapped = Scrapped
installation-pending = Awaits confirmation
installation-refused = Binding refused
installation-bound = Bound
installation-cancelling = Being cancelled
installation-cancellation_refused = Cancellation refused
installation-cancelled = Cancelled
installation-scrapped = Tag scrapped
installation-undone = Undone
standing-blank = Blank tag
standing-foreign = Tag from elsewhere
standing-not_allowed = Kind of tag not allowed
standing-requested = Waiting for the grant
standing-granted = To be written
standing-ready = Tag ready
tray-heard = Reading
tray-stray = Unconfirmed
tray-taken = New
tray-requested = Waiting
tray-granted = Writing
tray-ready = Ready
tray-failed = Failed
standing-dispatched = Tag sent to another station
standing-suspect = Suspect tag
standing-cancelling = Tag being cancelled
standing-altered = Tag altered
standing-fitted = Tag already fitted
standing-bound = Tag already bound
standing-refused = Tag refused
standing-scrapped = Tag scrapped

## A tag's history

moment-opened_initialise = Initialisation requested
moment-opened_bind = Binding confirmed at the station
moment-signed = Message signed
moment-unsigned = Signature dropped, as the certificate changed
moment-moved = Moved to the new contract
moment-released = Released for sending
moment-sent = Sent
moment-returned = Back in the queue, unprocessed
moment-deferred = No result yet
moment-rescheduled = Next try moved
moment-accepted = Received by the back office
moment-done = Carried out by the back office
moment-done_by_hand = Entered as done by a supervisor
moment-refused_by_hand = Entered as refused by a supervisor
moment-accepted_by_hand = Token entered by a supervisor
moment-redated = Date corrected by the back office's clock
moment-rejected = Turned down
moment-reverted = Withdrawn; the refusal stands again
moment-kept = Tag kept, with no cancellation
moment-reclaimed = Never glued; blank again
moment-refused = Refused
moment-doubted = Left in doubt
moment-exhausted = Attempts ran out
moment-requeued = Queued again
moment-withdrawn = Withdrawn
moment-abandoned = Abandoned
moment-cleared = Overwriting its earlier contents allowed
moment-write_begun = Write begun
moment-written = Written and verified
moment-adopted = Taken in from another station
moment-dispatched = Sent to another station
moment-suspected = Held as suspect after a loss of data
moment-restocked = Returned to the stock
moment-read_tested = Read test passed
moment-attached_photo = Photos attached
moment-attached_crlv = CRLV attached
moment-attached_remarks = Hand-over details recorded
moment-detached = A photo was taken off
moment-handed_over = Handed to another station, in a pouch
moment-reported_queued = Arrived at the other station
moment-reported_approval = Awaits approval at the other station
moment-reported_in_doubt = In doubt at the other station
moment-taken_back = Taken back from another station
moment-recognised = Bound by another station
moment-consigned = Put in a pouch
moment-arrived = Arrived at the other station
moment-cancelled_elsewhere = Cancelled by another station
state-handed = With another station
tag-in_transit = In transit
wait-pouch = Waits for the next pouch
wait-arrival = In a pouch, with no answer yet from the other station
wait-receiver = In the other station's queue
wait-receivers_approval = Waits for a supervisor at the other station
wait-receivers_doubt = In doubt at the other station
action-take_back = Take back
    .hint = Only if the other station will not answer. It may have sent the request, which is therefore left in doubt.
handed-to = Handed to { $name }
received-from = Came from { $name }
fitted-by-station = Fitted by { $name }
concern-stranded = Station out of touch
action-write_off = Write off
    .hint = The station was revoked, and this binding was never confirmed. Once it is written off, another station can bind the tag and the vehicle. First ask the back office whether it arrived.
moment-written_off = Written off at the hub
alert-silent = Out of touch for days
alert-copy_seen = A copy of its data tried to connect
alert-old_program = Old program
alert-other_contract = A contract other than this station's
alert-certificate_expiring = Certificate expired or expiring
alert-no_backup = No recent backup
alert-low_stock = Few ready tags
alert-old_unsent = An old installation is unsent
profile-follows = Follows the profile of { $name } ({ $fingerprint })
profile-publishes = This station publishes the profile ({ $fingerprint })
profile-none = No profile
profile-version = Version of { $when }
pouch-profile = The profile was updated.
no-password-here = no password at this station
    .hint = With no password, the person is only in the profile. Each station where they work gives them one.
report-covers-station = { $name }, up to: { $until }
field-tag = Tag
fingerprint-is = Fingerprint of the card: { $fingerprint }
peer-waiting = Requests with it: { $handed }. Tags on their way: { $tags }.
peer-is-receiver = Sends this station's work
pouch-sent-to = Pouch for { $name }
    .hint = Carry or send the file. If it is lost, send another: nothing is done twice.
pouch-received-from = Pouch from { $name }
    .hint = Once the queue has moved, send a pouch back with the outcomes.
pouch-requests = New requests: { $count }
pouch-repeated = Requests of earlier pouches, still unanswered: { $count }
pouch-outcomes = Outcomes: { $count }
pouch-tags = Ready tags: { $count }
pouch-pictures = Photos and CRLVs: { $count }
pouch-vehicles = Vehicles of shared fleets: { $count }
pouch-kept = Requests that stay here, since that station is not the one to send them: { $count }
pouch-in_doubt = Of those, in doubt, since they may have been sent: { $count }
pouch-already = Already here: { $count }
pouch-declined = Turned down by this station's rules: { $count }
pouch-nothing = Nothing new.
pouch-has-more = The pouch is full. The rest follows once the other station has answered.
crew-installations = Installations for a supervisor to approve: { $count }
moment-read_failed = Read test failed
moment-scrapped = Scrapped

## The doctor's steps

step-folder = Data folder
step-backups = Backups
step-clock = Clock
step-pcsc = Smart-card service (PC/SC)
step-programmer = Programmer
step-module = Card driver
step-certificate = Certificate
step-setup = Contract, address and client id
step-dns = Server name (DNS)
step-proxy = Proxy
step-tls = Secure connection (TLS)
step-backoffice = Back office
step-registration = The key's registration
step-hub = Hub

## A vehicle's fields

field-placa = Plate
field-renavam = RENAVAM
field-chassi = Chassis number
field-uf = State
field-exercicio = Licensing year
field-ano_fabricacao = Year made
field-ano_modelo = Model year
field-marca_modelo = Make / model / version
field-especie = Species
field-tipo = Type
field-categoria = Category
field-carroceria = Body
field-cor = Colour
field-combustivel = Fuel
field-motor = Engine number
field-eixos = Axles
field-pbt_kg = Gross weight (t)
field-cmt_kg = Towing limit (t)
field-capacidade_kg = Payload (t)
field-proprietario_nome = Owner's name
field-proprietario_documento = CPF / CNPJ
field-telefone = Driver's phone

## Fleets

row = Row { $row }
fleet-counts = Valid vehicles: { $vehicles }. Problems: { $problems }.
more-matches = There are more. Type more characters.
saved-signed = Saved, with a digital signature.
saved-unsigned = Saved with no digital signature, as the certificate is locked.
exhibit-photo = Photo
exhibit-crlv = CRLV
authenticity-verified = SENATRAN's signature checked. Issued on { $day }.
authenticity-edited = Differs from the signed CRLV in: { $fields }.
authenticity-unverified = CRLV read, with its signature not checked.
    .hint = Compare the data with the document.
authenticity-disputed = A CRLV of this vehicle did not pass its check.
    .hint = The binding will wait for a supervisor.
crlv-no-key = It is newer than this station's SENATRAN keys. A supervisor can add the new one.
crlv-key-shipped = SENATRAN
crlv-key-training = Training
crlv-key-added = Added by a supervisor
fleet-imported = New vehicles: { $added }. Updated: { $updated }.
backup-of-other = Another station
backup-holds =
    { $count ->
        [0] no requests
        [one] 1 request, { $open } open
       *[other] { $count } requests, { $open } open
    }
backup-unreadable = Unreadable file
suspect-tags =
    { $count ->
        [one] 1 tag that was ready may be on a vehicle, and is out of the stock until it is checked.
       *[other] { $count } tags that were ready may be on vehicles, and are out of the stock until they are checked.
    }
this-station = This station

## Supervision

operation-cancel = Cancellation
wait-approval = Waits for a supervisor's approval
wait-cancellation = Waits for the old tag's cancellation
tag-cancelling = Being cancelled
tag-cancelled = Cancelled
standing-cancelled = Tag cancelled
moment-opened_cancel = Cancellation requested
moment-approved = Approved
moment-reviewed = Seen by a supervisor
moment-restored = In doubt after a restore
moment-set_aside = Set aside as damaged
role-technician = Technician
role-supervisor = Supervisor
role-none = Disabled
concern-approval = To approve
concern-in_doubt = In doubt
concern-refused = Refused
concern-exhausted = Exhausted
concern-overdue = Overdue
concern-unwritten = Never written
concern-unverified = Unverified tag
concern-overridden = Warning overridden
requests-decided =
    { $count ->
        [0] No request was changed.
        [one] 1 request decided.
       *[other] { $count } requests decided.
    }
queue-resumed =
    { $count ->
        [0] Sending has resumed.
        [one] Sending has resumed, with 1 request back in the queue.
       *[other] Sending has resumed, with { $count } requests back in the queue.
    }
rehearsal-passed = The rehearsal ran to its end.
class-done = Done
class-pending = Pending
class-try-later = Try later
class-refused = Refused
class-unknown-client = Not carried out
class-not-found = Not found
class-unexplained = Not explained by the contract
messages-saved =
    { $count ->
        [one] 1 message saved.
       *[other] { $count } messages saved.
    }
records-erased =
    { $count ->
        [0] No record had this owner.
        [one] Data erased from 1 record.
       *[other] Data erased from { $count } records.
    }
recovery-code-advice = Write this code down and keep it away from the computer. It resets a supervisor's password, and will not be shown again.
operation-request_tids = Order of TIDs
operation-confirm_tids = Committee's decision
operation-cancel_tids = Cancellation of an order
operation-register_eps = Registration of EPs
operation-register_sale = Sale
operation-fetch_sale = Lot enquiry
operation-confirm_purchase = Confirmation of a purchase
operation-cancel_sale = Cancellation of a sale
operation-passage = Passage
operation-decode = Decoding
moment-opened = Request opened
lot-asked = Asked for
lot-received = To be checked
lot-confirmed = Confirmed
lot-cancelled = Sale cancelled
lot-missing = Missing
lot-extra = Extra
lot-counts = Sold: { $listed } · Not read: { $missing } · Extra: { $extra }
wait-station = Waits for word from its station
wait-delivery = Decision posted; waits for its station to connect
standing-elsewhere = Another station's tag
moment-decision_posted = Decision posted to the station
moment-decision_refused = The station did not apply the decision
never-heard = Never connected
conflict-tag = One tag was used at two stations
conflict-vehicle = One vehicle was fitted at two stations
conflicts =
    { $count ->
        [0] No conflict
        [one] 1 conflict between stations
       *[other] { $count } conflicts between stations
    }
decisions-posted =
    { $count ->
        [one] 1 decision posted.
       *[other] { $count } decisions posted.
    }

## Decisions

action-send_now = Send now
action-withdraw = Withdraw
    .hint = The back office never hears of this request.
action-retry = Try again
action-resend = Resend
    .hint = The same request goes again. Do this if the back office says that it never had it.
action-confirm_done = It was carried out
    .hint = Enter this only if the back office confirmed it.
action-enter_identifier = Enter the identifier
    .hint = Type exactly what the back office gave: it is what will be written to the tag.
action-enter_token = Enter the token
    .hint = With the token, polling goes on by itself.
action-confirm_refused = It was refused
    .hint = Enter this only if the back office confirmed it. The request can then be corrected.
action-abandon = Abandon the tag
    .hint = The request is closed with no answer, and the tag is scrapped. If the back office did bind it, it can still be cancelled.
action-correct = Correct and resubmit
action-resubmit = Ask again
action-scrap = Scrap the tag
    .hint = It can never be used at this station again.
action-approve = Approve
action-acknowledge = Acknowledge
action-reject = Turn down
    .hint = The request is not sent. A new tag is left as refused, to be corrected or scrapped, and an old tag stays in force.
action-keep = Keep the tag
    .hint = The cancellation is not asked for again, and the tag stays as it was.
action-reclaim = The tag was not glued
    .hint = It counts as blank again, and can be initialised and fitted.
action-initialise = Initialise
action-bind = Bind
action-test_read = Test the read
action-check_lot = Check
action-refuse_lot = Refuse the lot
    .hint = The sale is cancelled and the tags go back to the factory.
action-confirm_lot = Confirm the purchase
    .hint = Every tag of the sale becomes this operator's. It cannot be undone.
action-cancel = Cancel the tag
    .hint = The tag stops counting for good. Sending waits for a supervisor's approval.
action-restock = On no vehicle: return to stock

job-reading = Reading…
job-checking = Checking the data…
job-copying = Copying the data…
job-recording = Recording…
job-saving = Saving…
