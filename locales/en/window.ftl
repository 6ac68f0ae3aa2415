## Everywhere

screens = Screens
screen-install = Install
screen-prepare = Prepare tags
screen-queue = Queue
screen-stock = Stock
screen-settings = Settings
cannot-open = The data could not be opened
actions = Actions
back = Back
close = Close
details = Details
history = History
just-now = just now
next = Next
open = Open
page-range = { $from } to { $to } of { $total }
previous = Previous
reason = Reason
save = Save
saved = Saved.
choose-file = Choose the file
since = Since
state = State
tag = Tag
try-again = Try now
resume-queue = Resume sending
    .hint = Do this once the cause is mended. If other requests get the same fault, sending stops again.
resume-refused =
    { $count ->
        [one] 1 request that this fault refused goes back in the queue.
       *[other] { $count } requests that this fault refused go back in the queue.
    }
resume-doubts =
    { $count ->
        [one] Also resend the request that it left in doubt: the back office confirms that it was not carried out
       *[other] Also resend the { $count } requests that it left in doubt: the back office confirms that they were not carried out
    }
resume-leaves-doubts =
    { $count ->
        [one] 1 request in doubt goes on waiting for a supervisor.
       *[other] { $count } requests in doubt go on waiting for a supervisor.
    }
working = Please wait…

## Banner and status bar

no-fiscal-value = no fiscal value
present-blank = Present a new tag
swap-for-blank = Swap for a new tag
present-from-stock = Present one from stock
remove-tag = Remove the tag
cut-network = Cut the network
restore-network = Restore the network
lose-reply = Lose a reply
reply-will-be-lost = The next binding's reply will be lost.
bar-programmer = Programmer
bar-key = Certificate
bar-link = Back office
bar-queue = Queue
bar-stock = Stock
programmer-virtual = Virtual
programmer-pcsc = PC/SC (NFC)
programmer-m100 = M100 / R200
programmer-mercury = ThingMagic
key-unknown = Checking
key-needs_pin = Type the PIN
key-needs_password = Type the password
key-unlocked = Unlocked
link-unknown = Checking
link-online = Connected
link-offline = Offline
link-paused = Sending paused
open-requests =
    { $count ->
        [0] Up to date
        [one] 1 request
       *[other] { $count } requests
    }
ready-tags =
    { $count ->
        [0] None ready
        [one] 1 ready
       *[other] { $count } ready
    }
clock-is-right = The clock is right
work-waits-for-key = Requests are waiting to be signed.

## Unlocking

unlock = Unlock
unlock-title = Unlock the certificate
lock = Lock
pin = Card PIN
certificate-password = Certificate password
sure-of-pin = I am sure of this PIN
pin-count-low = A wrong PIN has already been tried on this card.

## The tag on the programmer

no-tag = No tag
    .hint = Put a tag on the programmer.
advice-blank = It must be initialised before it goes on a vehicle.
advice-adopt = If another station initialised it, it can be bound. The supervisor will be told.
advice-foreign = It already has data or a password. Set it aside.
advice-not_allowed = The contract does not allow this family of tags.
advice-requested = Leave it on the programmer. It must not leave the shop unwritten.
advice-batch-requested = Wait for the write, or go on to the next and bring this one back later.
advice-granted = Writing. Do not move the tag.
advice-ready = Fill in the vehicle and bind.
advice-dispatched = It is in another station's stock. Bind it only if it has come back.
advice-suspect = It may have been fitted in a period whose data is lost.
advice-cancelling = Its cancellation, on vehicle { $placa }, has not ended yet.
advice-batch-ready = Go on to the next.
advice-altered = It no longer holds what was written. Scrap it.
advice-fitted = It belongs to vehicle { $placa }.
advice-bound = It belongs to vehicle { $placa }.
advice-refused = The back office refused this tag's last request.
advice-scrapped = It can no longer be used.
overwrite = Erase and initialise
    .hint = The contents below will be lost. If the tag belongs to another system, it stops working there.
see-request = See the request
choose-programmer = Choose the programmer
type-tag = Type the tag's id
    .hint = Type it, or scan its barcode, twice: a wrong id costs a tag.
tag-id = Tag id (TID)
tag-id-again = The id again
use-this-tag = Use this tag
typed-tag = Typed tag
    .hint = If this station did not prepare it, the supervisor will be told.
correcting = Correcting a binding
    .hint = The tag stays on the vehicle, and need not be read.
use-programmer = Back to the programmer

## Instalar

sample-truck = Sample CRLV
clear-form = Clear
confirm-title = Does this tag go on this vehicle?
    .hint = Once sent, a wrong binding can be mended only with another tag.
confirm-bind = Confirm the binding
checked-against-crlv = I checked it against the CRLV.
receipt-held = Binding recorded
    .hint =
    { $count ->
        [0] Sending.
        [one] Sending starts in 1 second.
       *[other] Sending starts in { $count } seconds.
    }
receipt-waiting = Binding queued
    .hint = { $wait }. The vehicle can leave.
receipt-done = Binding confirmed
    .hint = The back office agreed. The tag is active.
receipt-refused = Binding refused
    .hint = Correct it before the vehicle leaves.
receipt-in_doubt = Binding in doubt
    .hint = It is not known whether the back office recorded it. A supervisor must decide.
receipt-exhausted = Binding not sent
    .hint = The back office put it off too many times.
receipt-withdrawn = Binding undone
receipt-reported = Binding confirmed by a supervisor
    .hint = No reply came, and a supervisor entered that the tag is active.
receipt-cancelling = Tag being cancelled
    .hint = The binding was confirmed, and its cancellation was then asked for.
receipt-cancelled = Tag cancelled
    .hint = It is no longer in force.
undo-paused = Sending waits for your answer.
next-vehicle = Next vehicle
next-same-owner = Another of the same owner

## Preparar tags and Estoque

start-batch = Start a batch
stop-batch = End the batch
batch-intro = Ready tags can be fitted with no network
    .hint = Start the batch and put a tray of tags on the UHF programmer, or present them one by one. One beep: requested. Two, rising: ready. Three low ones: look at the screen.
in-this-batch = Ready in this batch
second-pass = Granted, to be written
batch-target = Target
towards-target = { $ready } of { $target }
target-reached = Target reached: { $ready } of { $target }
tray = Tray
tray-away = Out of the tray
tray-done = The tray is ready. Put down the next.
tray-progress = { $ready } of { $count } ready
tray-leave-it = leave the tray on the programmer
tray-strays =
    { $count ->
        [one] One new tag is in no confirmed lot, and is left as it is. Is it in the tray?
       *[other] { $count } new tags are in no confirmed lot. Count those in the tray: if they are fewer, others lie nearby.
    }
tray-confirm =
    { $count ->
        [one] Prepare it too
       *[other] There are { $count }: prepare
    }
tray-still-here = It is still in the tray.
    .hint = Take half of the tags out, and see whether this changes.
tray-has-left = It has left the tray.
    .hint = It is among those that you just took out. Put half of them back.
tray-owed =
    { $count ->
        [one] One tag left before it was written. Put it back.
       *[other] { $count } tags left before they were written. Put them back.
    }
chip = { $name } · { $epc_bits }-bit EPC · { $user_bits } user bits · with a password
chip-without-password = { $name } · { $epc_bits }-bit EPC · { $user_bits } user bits · no password
ready-in-stock = Ready in stock
stock-low = The stock of ready tags is low. Prepare more while there is a network.
stock-no-rate = No recent fittings to estimate from
no-tags = No tag in this state
origin-imported = imported
origin-unverified = unverified
import-tags = Import a list
export-tags = Send to another station
    .hint = The tags prepared last are the ones that go, and they leave this stock. Take the file with them, and import it there.
tag-list-file = ready-tags
how-many = How many tags

## Fila

filter-open = Open
filter-attention = To decide
filter-all = All
filter-pending = Pending initialisations
find-requests = Find a plate, tag or fleet
ticked = { $count } ticked
supervisor-goes-on = A supervisor has yet to finish the set-up.
settings-station = Station
settings-office = Certificate and back office
settings-programmer = Programmer
settings-users = Users
settings-data = Data and other stations
settings-doctor = Diagnosis
queue-empty-open = Nothing in the queue
    .hint = All that was done here has reached the back office.
queue-empty-attention = Nothing to decide
queue-empty-all = No requests yet
    .hint = Start by preparing a tag.
request = Request
waits-for = What it waits for
opened = Opened
next-try = Next try
decide = Decide
call-back = Call the vehicle back:
export-doubts = Export doubts
doubts-file = doubts
doubt-explained = The request left, and it is not known whether the back office carried it out. Ask them, and enter the answer here.
identifier = IVC-e identifier
token = Token
overridden = Warning confirmed
xml-sent = XML sent
xml-received = Reply received
undo = Undo
already-glued = Yes: it will be scrapped
back-to-refusal = The tag stays on the vehicle, and the earlier refusal stands again.
abandon-request = Abandon the request
    .hint = It is closed with no answer. The back office may have carried it out.
partner = Replacement
partner-bind = Decided along with the cancellation of the old tag
partner-cancel = Decided along with the binding of the new tag
old-tag-lost = The old tag's cancellation has been sent. The vehicle will be left with no tag.
installed = Installation
was-glued = Has the new tag been glued?
not-glued = No: it can be used again

## Configuração

section-environment = Environment
    .hint = Each environment has its own data, and nothing passes from one to another.
section-certificate = Certificate
    .hint = It signs each request. The back office must register the public key before the first send.
section-programmer = Programmer
    .hint = Vehicle tags are UHF. PC/SC readers reach only NFC tags, at 13.56 MHz.
section-contract = Contract
    .hint = It defines the fields and codes of each message.
section-connection = Connection
    .hint = The back office gives the address and the client id.
section-doctor = Diagnosis
    .hint = It tests each link, from the data folder to the back office.
section-preferences = Preferences
about-treinamento = A simulated back office, programmer and certificate. It needs nothing.
about-homologacao = The back office's test service. Tags get a practice mark, and can be used again.
about-producao = Real work. Tags are written and protected with a password.
in-use = In use
switch = Switch
switch-to = Switch to { $name }
supervisor-password = Supervisor's password
needs-supervisor = Leaving this environment needs a supervisor.
needs-voucher = A supervisor of { $name } must agree.
search-cards = Look for certificates
see-with-pin = See with the PIN
sealed-card = It shows its certificates only after the PIN.
key-file-renewed = The certificate file has changed. Unlock it to see and use the new one.
pick-module = Pick the driver
pick-key-file = Use an A1 file
keep-in-keyring = Keep the password in the system's keyring
export-public-key = Export the public key
public-key-file = public-key
use-this = Use this one
use-as = Use as { $name }
forget = Remove
answering = Answering
connectors = Ports and readers
no-connectors = No port or reader was found. Plug in the programmer and search again.
search-again = Search again
load-contract = Load a contract folder
use-shipped = Use the shipped contract
rehearse = Rehearse
    .hint = Initialises, binds and cancels a virtual tag with a made-up truck, and shows each message.
rehearsal-tid = TID, if the back office wants one from its lots
reconstructed = Reconstructed
reconstructed-title = Use a reconstructed contract in Produção?
    .hint = Its fields and codes were inferred from an incomplete manual, and it has never been tested with the real back office.
reconstructed-accept = I understand that requests may be refused
address = Back office address
client-id = Client id
timeout = Wait for a reply (s)
proxy-system = The system's
proxy-direct = None
proxy-manual = Another
proxy-address = Proxy address
proxy-user = User
proxy-password = Password (to the keyring)
allow-plain-http = Allow http://, where the data travels unprotected
trusted-root = Trusted authority
add-root = Add a root or a chain
language = Language
preference-undo_s = Time to undo a binding (s)
preference-overdue_h = Flag a request open for over (h)
preference-stock_days = Least stock (days offline)
start-here = Start here: { $step }
then = Then: { $step }
all-fine = All is in order.
fine-so-far = All that could be tried is fine.
finding-fine = Fine
finding-skipped = Not tested
finding-unseen = Not seen
finding-broken = Broken
test-again = Test again
save-report = Save the report
report-file = diagnosis

## CRLVs, parked forms and Veículos

screen-vehicles = Vehicles
drop-crlv = Drop or paste the CRLV-e here, as a PDF or a picture.
pick-crlv = Open a CRLV-e
print-receipt = Print the receipt
save-receipt = Save as PDF
paper = Paper
paper-a4 = A4
paper-roll = 80 mm roll
action-attach = Photos and hand-over
proof-title = Photos and hand-over of { $placa }
    .hint = Drop or paste photos here. They are kept at once, without their location.
pick-photos = Choose photos
remove-photo = Take off { $name }
photo-title = A photo of the installation
    .hint = Frame the tag on the vehicle, with the plate if you can.
take-photo = Take the photo
position = Where the tag is
    .hint = Windscreen, centre; Windscreen, driver's side; Windscreen, passenger's side; Front of the trailer; Side of the trailer
receiver = Who received the vehicle
note = Note
lacks-photo = The installation's photo is missing.
missing-photos =
    { $count ->
        [0] No installation lacks a photo
        [one] 1 installation with no photo
       *[other] { $count } installations with no photo
    }
see-them = Show
save-dossier = Dossier as PDF
dossier-file = dossier-{ $placa }
day = Today's work
fleet-in-hand = The fleet in hand
fleet-progress = { $fitted } of { $vehicles } fitted
fleet-excused =
    { $count ->
        [one] 1 not fitted
       *[other] { $count } not fitted
    }
fitted-today =
    { $count ->
        [one] Today: 1 installation
       *[other] Today: { $count } installations
    }
excuse = Not fitted
    .hint = The reason goes on the closing list of { $fleet }. It goes away if the vehicle is fitted later.
usual-excuses = On the road; In the workshop; Sold; Papers pending; The customer declined
excused = { $placa } is down as not fitted.
unexcuse = Take the reason off
plate-or-number = Plate or fleet number
close-fleet = Closing list
closing-list = Closing list
    .hint = What was fitted in { $fleet }, what was not and why, with totals and lines to sign.
closing-pdf = PDF, to be signed
closing-xlsx = Excel spreadsheet
closing-file = closing-{ $name }
will-be-unsigned = The certificate is locked, so the PDF will have no digital signature.
sold-or-replated = Sold or re-plated
sold-or-replated-title = What has changed for { $placa }?
change-replated = Its plate changed, even if only to the Mercosul form
change-sold = It was sold, and the new owner wants a tag
change-gone = It was sold or written off, and gets no tag
change-reason-replated = Change of plate
change-reason-sold = Vehicle sold
change-reason-gone = Vehicle sold or written off
cost-of-new-tag = This costs a new tag. The present one, { $tid }, is cancelled and of no more use: the back office neither transfers nor corrects a binding.
    .hint = A supervisor approves the replacement, and the new tag counts only once the present one is cancelled. Ready tags in stock: { $count }. Next, read the new CRLV or type what changed.
cost-of-cancelling = This costs tag { $tid }: once cancelled, it serves no other vehicle.
    .hint = A supervisor approves the cancellation. No tag from the stock is used.
go-on-to-new-tag = Go on to the new tag
cancellation-asked = The cancellation was asked for. It waits for a supervisor.
add-files = Add files
point-out-plates = The header was not recognised. Say below which column has the plates.
fleet-ready = Ready to fit: { $ready } of { $vehicles }. Problems: { $problems }.
fleet-lacks = To be bound, they still lack:
fleet-crlvs = CRLVs read: { $read }. With SENATRAN's signature checked: { $verified }.
fleet-matched = Found in the spreadsheet: { $matched }. Not in it, and added: { $added }.
for-all = For those with none
what-it-lacks = What it lacks
ready-to-fit = Ready
showing-first = Showing the first { $shown } of { $total }.
field-own = Keep as it is
field-fleet_number = Fleet number
letterhead = The heading of papers
from-certificate = Take from the certificate
preference-require_photo = Require a photo of each installation
preference-company = Company
preference-company_document = CNPJ
preference-company_address = The company's address
preference-shop = The shop's name
logo = Logo
pick-logo = Choose a logo
remove-logo = Take the logo off
drop-or-scan-crlv = Scan the CRLV-e's QR code, or drop or paste its PDF or picture here.
crlv = CRLV
camera = Camera
camera-title = Hold the CRLV up to the camera
    .hint = Bring the large QR code close until it fills much of the picture, and hold still. It is read by itself.
choose-crlv = Which vehicle gets the tag?
    .hint = The others are kept: later, just type the plate.
use-crlv = Use this CRLV
signed-value = On the signed CRLV:
restore-signed = Back to the signed values
picture = The document, to type from
zoom-in = Zoom in
zoom-out = Zoom out
turn = Turn
scanner = QR code scanner
baud = The port's speed
crlv-keys = Keys that CRLVs are checked with
add-crlv-key = Add a key
    .hint = Every CRLV signed with this key will show as checked. Add only a key that you know to be SENATRAN's.
crlv-key-last-day = Its last day, if it has one
crlv-key-until = until { $day }
files-skipped =
    { $count ->
        [one] 1 file skipped
       *[other] { $count } files skipped
    }
source-crlv = Read from the CRLV-e
source-fleet = From the known vehicles
source-previous = From the previous vehicle
all-fields = Show the optional fields
known-vehicles = Known vehicles
park = Park for later
parked = Parked for later
no-plate = No plate
discard = Discard { $name }
search = Search for a plate, RENAVAM, chassi, tag or customer's column
nothing-found = Nothing found
    .hint = Type at least the first three characters, or a tag's last six.
no-vehicles = No vehicles yet
    .hint = Drop a spreadsheet or a folder of CRLVs here, and plates will then fill the form.
vehicle = Vehicle
fleet = Fleet
no-fleet = In no fleet
fleet-missing = With no tag
fleet-fitted = With a tag
none-missing = Every vehicle of this fleet has a tag
none-fitted = No vehicle of this fleet has a tag
replace-tag = Replace the tag
edit-vehicle = Edit { $name }
    .hint = This changes only the fleet { $fleet }. A binding already made stays as it is.
remove-vehicle = Remove { $name }
    .hint = The vehicle leaves the list. An installation already made stays on record.
rename-fleet = Rename
remove-fleet = Remove the fleet
    .hint = The { $count } vehicles of { $name } leave the list. Installations already made stay on record.
import-fleet = Import a fleet
import-folder = Folder of CRLVs
save-template = Spreadsheet template
template-file = fleet
import-all =
    { $count ->
        [one] Import 1 vehicle
       *[other] Import { $count } vehicles
    }
import-only =
    { $count ->
        [one] Import only the valid one
       *[other] Import only the { $count } valid ones
    }
reading = Reading…
sheet = Sheet
column = Column “{ $header }”
ignore-column = Ignore
field-marca = The make alone
where = Where
problem = Problem
mend = Correct

## Accounts

sign-in = Who is at the bench?
    .hint =
    { $count ->
        [0] The queue is up to date.
        [one] 1 request is still in the queue.
       *[other] { $count } requests are still in the queue.
    }
sign-in-action = Sign in
first-supervisor = Create the first supervisor
    .hint = There is no default password. Use at least 8 characters.
first-supervisor-action = Create
recover = Reset a supervisor's password
    .hint = A supervisor resets a technician's password.
recover-action = Reset
recovery-code = Recovery code
code-noted = I have written it down
forgot-password = I forgot the password
switch-user = Switch user
user-name = Name
password = Password
current-password = Current password
new-password = New password
password-again = The password again
change-password = Change my password
section-users = Users
    .hint = Each action is recorded in the name of whoever took it.
add-user = New user
edit = Edit
role = Role

## Supervisão

screen-review = Supervision
review-list = To decide
review-charts = Figures
sample-week = Sample week
why-here = Why it is here
tick-all = Tick all
installed-today = Installations today
chart-days = Installations
chart-stock = Ready tags in stock
chart-technicians = By technician
chart-ages = Age of the queue
chart-refusals = Refusals by cause
age-0 = Up to an hour
age-1 = Up to a day
age-2 = Up to a week
age-3 = Older
other-cause = Another cause
nothing-in-period = Nothing in the period
report = Report by period
report-rows = One row for each
rows-requests = Request of this station
rows-installations = Installation
from-day = From
to-day = To

## Cancelling, records and backups

advice-cancelled = It can no longer be used.
replaces = This vehicle already has tag { $tid }. It will be cancelled, with a supervisor's approval, and only then will the new one be bound.
replace-reason = Reason for the replacement
may-replace = Tag { $tid } was abandoned on this vehicle, and the back office may have bound it. If so, give a reason to cancel it first.
replacing = This form replaces tag { $tid }.
vouch-for-tag = This tag is not in this station's stock. I confirm that it has been initialised; if not, the binding will be refused.
that-tag-is-gone = I have checked that that tag is not on this vehicle.
correction-over = This binding no longer waits for a correction. Clear the form.
purpose-correction = Correction
purpose-replacement = Replacement
discard-form = Discard
    .hint = What was filled in on this parked form is lost.
receipt-file = receipt-{ $placa }
export-evidence = Export evidence
section-data = Data
    .hint = Backups, the journal and personal data.
backups = Daily backups
backups-beside-data = The backups are on the same disk as the data. Prefer another disk, or a network folder.
back-up-now = Back up now
backup-folder = Choose the folder
restore = Restore
    .hint = The current file is kept, and all that can still be read from it is recovered. Requests that may have left after the backup are put in doubt.
restore-done = Data restored
    .hint = Events recovered from the earlier file: { $count }.
restore-doubts = Requests that may have been sent since the backup: { $count }. They await a decision in Supervision.
restore-file = Restore from a file
restore-backup = Restore a backup
other-folder = Look in another folder
no-backups = No backups in this folder.
all-backups = Show all ({ $count })
use-recovery-code = Use the recovery code
start-over = Begin a new station
    .hint = Use this only if there is no backup. The former station's queue, stock and accounts do not come back, and its tags are unknown.
close-loss = I have checked
    .hint = Check the receipts of that period with the back office, and decide on the requests in doubt. The notice goes for everyone.
what-was-checked = What was checked
tags-found = Every suspect tag ({ $count }) is still on the shelf
see-stock = See the stock
verify-journal = Verify the journal
audit-fine = The journal verifies: { $count } events, last hash { $head }.
webhook = Webhooks to the shop's system
    .hint = Each binding, refusal and cancellation is sent to this address. Leave it empty to turn that off.
webhook-address = Address
webhook-secret = Set this secret in the system that takes the webhooks: { $secret }
erase-owner = Erase an owner's data
    .hint = Name, number and phone are erased for good: from stored messages, forms and the station's backups. A damaged copy is deleted.
erase = Erase
preference-lock_min = Lock the screen after (min)
preference-backups_kept = Backups kept
preference-approve_initialisations = Initialisations wait for a supervisor's approval
preference-approve_bindings = Bindings wait for a supervisor's approval
subject = Subject
outside-lots = In no confirmed lot. The back office may refuse it.
initialise-anyway = Initialise anyway
stock-tags = Tags
stock-lots = Lots
sample-lot = Sample lot
receive-lot = Receive a lot
    .hint = The factory gives the sale's number. The back office answers with the list of tags.
sale = Sale
sale-number = Sale's number
no-lots = No lots yet
    .hint = Receive a lot by its sale's number, and check the tags before you confirm the purchase.
not-in-this-lot = Not in this lot
present-delivered = Present the delivered tags
    .hint = On a UHF programmer, a tray at a time. Each reading is kept: you can stop and carry on later.
present-from-lot = Present a tag of the lot
present-tray = Put down a tray
tray-checked =
    { $count ->
        [one] The tag on the programmer is in the lot
       *[other] { $count } tags on the programmer are in the lot
    }
tray-unlisted =
    { $count ->
        [one] One tag within reach is not in the lot.
       *[other] { $count } tags within reach are not in the lot.
    }
tray-record-extra = Record as delivered extra
with-trace = Include the traffic with the programmer
lot-read = Checked
lot-unread = Not read
uncheck-tag = Take { $tid } off the check
out-of = of { $total }
welcome = Welcome to Training
    .hint = Everything here is simulated. Present a new tag from the banner, and fit it from start to finish.
set-up-real = Set up a real station
stay-in-training = Dismiss
first-steps = First steps
next-step = Next: { $step }
closing =
    { $count ->
        [0] The queue is clear
        [one] 1 request is open
       *[other] { $count } requests are open
    }
    .hint = Quitting loses nothing, but nothing is sent until the program opens again. In the tray, it goes on sending.
keep-sending = Keep sending in the tray
quit-anyway = Quit anyway
tray-open =
    { $count ->
        [0] The queue is clear
        [one] 1 request open
       *[other] { $count } requests open
    }
tray-show = Open IVC-e Console

## The hub

section-hub = Hub and pouch
    .hint = Optional. The hub links this station to the others: ready tags, vehicles and supervision. With no network, the station works as always.
pouch = Pouch
    .hint = Carries requests, outcomes and ready tags between two stations, in a file. Each pairs once with the card of the other. The stations of a hub are paired already.
send-pouch = Send pouch
    .hint = It takes the unsent requests, with their photos, and the outcomes that the other station waits for. Only that station can open the file.
receive-pouch = Receive pouch
pouch-to = To station
pouch-file = pouch-{ $name }-{ $day }
tags-to-send = How many ready tags go with it
pass-tags = Choose on the programmer
    .hint = Pass each over the programmer.
leave-tag-out = Leave { $tid } out
packing-list = Save the packing list
packing-file = packing-list-{ $name }
save-card = Save this station's card
card-file = station-card
pair = Pair with another station
    .hint = Its requests can then be signed here. Check the fingerprint in the list with someone there.
pair-action = Pair
peer-name = Name of the other station
peer-heard = Last pouch { $when }
peer-unheard = No pouch received
hand-to = Send through it
stop-handing = Undo the choice
revoke-peer = Revoke
    .hint = Pouches from { $name } will be refused. The requests that it has go on waiting, until a supervisor takes them back.
bar-pouch = Sending
by-pouch-to = By pouch, to { $name }
at-other-stations = At other stations
share-fleet = Share
    .hint = The list, its reasons and its confirmed installations will go both ways in pouches. With a hub, that happens by itself.
fleet-shared = Shared with { $names }.
already-fitted = These tags have been fitted: record the installations
bar-hub = Hub
hub-in-step = In step
    .hint = The hub has all of this station's work.
hub-url = Hub address
hub-password = Hub password
hub-bench = Shares its own work
hub-supervises = Supervises every station
join-hub = Join the hub
share-now = Sync now
leave-hub = Leave
    .hint = This station stops sharing its work, and forgets the others' tags. Nothing of its own is erased, here or at the hub.
review-conflicts = Conflicts
review-stations = Stations
station = Station
last-heard = Last heard from
heard = heard { $when }
only-this-station = Showing only this station.
chart-stations = By station
all-stations = All stations
installed-in-period = Installations in the period
certificate-until = Certificate until
last-backup = Last backup
program-and-contract = Program · contract
oldest-unsent = unsent since { $when }
days-of-cover =
    { $days ->
        [one] for { $days } day
       *[other] for { $days } days
    }
station-alerts = Stations that need attention: { $count }.
see-stations = See stations
report-saved = Report saved
report-rows-saved = Rows: { $count }. It covers:
rows-totals = Station, technician and fleet (totals)
profile = Profile
    .hint = The set-up and the people that the company's stations share. It holds no password and no key.
profile-file = company-profile
save-profile = Save the profile
use-profile = Use a profile
follow-profile = Choose whose
    .hint = From then on, this station takes its set-up and its people from that one, at each contact.
hub-password-in-folder = This computer has no keyring. The hub's password is in a file of the data folder, which only this user can read.
preference-supervises_only = This station only supervises: hide what needs a programmer
others = Others ({ $count })
see-conflicts = See conflicts
no-conflicts = No conflict
    .hint = A tag or a vehicle that two stations used shows here.
close-conflict = Close the conflict
    .hint = Closing cancels nothing. First have the station that erred cancel its tag.
what-was-done = What was done
advice-elsewhere = At station { $station } it stands as: { $state }. Use another tag.
prepared-at = Prepared at station { $station }
that-tag-is-cancelled = I have confirmed that that tag was cancelled.
loading = Loading…

## Endings

receipt-scrapped = Tag scrapped
    .hint = The vehicle has no tag. Fit another.
present-again =
    { $count ->
        [one] 1 tag is not yet written. Present it again.
       *[other] { $count } tags are not yet written. Present them again.
    }
in-tonnes = (weights in tonnes)
