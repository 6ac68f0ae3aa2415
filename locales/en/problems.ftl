## Fields

required = Fill in this field.
stray-character = The character “{ $character }” does not belong here.
text-too-long = Use at most { $limit } characters.
not-a-choice = The back office does not take this value.
    .hint = Choose one from the list.
field-unknown = There is no such field.
placa-format = Invalid plate.
    .hint = Use ABC1234 or ABC1D23.
renavam-format = A RENAVAM has 9 to 11 digits.
renavam-digit = The check digit does not match.
    .hint = Compare the RENAVAM with the CRLV.
chassi-format = A chassis number has 4 to 21 letters and digits.
chassi-length = This chassis number has { $length } characters, not 17.
    .hint = Only old vehicles do.
chassi-letters = A chassis number has no I, O or Q.
    .hint = See whether it is 1 or 0.
cpf-format = A CPF has 11 digits.
cpf-digit = The CPF's check digits do not match.
cnpj-format = A CNPJ has 14 characters and ends in two digits.
cnpj-digit = The CNPJ's check digits do not match.
documento-format = Use a CPF (11 digits) or a CNPJ (14 characters).
uf-unknown = Use a state's two letters.
year-format = Use a four-digit year.
year-implausible = This year is unusual for the vehicle.
eixos-format = Use a number from 1 to 30.
weight-format = Use tonnes, as the CRLV does: 23.5.
weight-implausible = This weight is unusual.
    .hint = The value is in tonnes.
exercicio-stale = This CRLV is not for the current licensing year.
not-for-cargo = This does not look like a cargo vehicle.
telefone-format = Use the area code and the number.
tid-format = A tag's id has an even number of hexadecimal digits, from 8 to 64.
tids-differ = The two ids differ.
    .hint = Type or scan them again.
warning-unconfirmed = A warning has not been confirmed.
    .hint = Check the field against the CRLV, and confirm it.
reason-required = Give the reason.
out-of-range = The value of { $setting } goes from { $least } to { $most }.
schema-violation = The back office does not take this value in this form.
vehicle-has-tag = Vehicle { $placa } already has tag { $tid }.
    .hint = If that plate was wrong, find it in Vehicles, click the tag and cancel it. Then bind again.
vehicle-has-refused-tag = Vehicle { $placa } already has tag { $tid } glued to it, with its binding refused.
    .hint = Correct that binding or scrap that tag, and save this one.
not-that-vehicle = This form replaces tag { $tid }, which is on vehicle { $placa }.
    .hint = For another vehicle, clear the form or park it.
old-tag-stays = The old tag, { $tid }, will not be cancelled.
    .hint = Correct the plate, ask for the replacement again, or scrap the new tag.
rejected = A supervisor turned it down: { $why }
one-at-a-time = This decision is made for one request at a time.
vehicle-listed = This fleet already has vehicle { $placa }, with the same plate or one of the same numbers.
vehicle-unknown = The fleet “{ $name }” has no vehicle { $placa }.
fleet-unknown = There is no fleet named “{ $name }”.
fleet-exists = There is already a fleet named “{ $name }”.
    .hint = Choose another name.
not-a-vehicle-file = The file does not describe a vehicle.
    .hint = Use a JSON object with one string for each field.

## Files and the data folder

file-unreadable = { $path } could not be read.
    .hint = See that it exists and that you may read it.
file-unwritable = { $path } could not be written.
    .hint = Close it in other programs, or choose another folder.
file-exists = { $path } already exists.
    .hint = Choose another name. On the command line, --force replaces anything but a list of tags.
file-too-large = { $path } is over the limit of { $megabytes } MB.
disk-full = The disk is full.
    .hint = Free some space. Nothing that was accepted is lost.
disk-failed = The disk failed to read or write the data.
    .hint = See whether it is full or faulty.
data-read-only = The data folder cannot be written to.
    .hint = Mend its permissions. Nothing was changed.
data-busy = Another program is holding the data file.
    .hint = Try again in a moment.
data-damaged = The data file is damaged.
    .hint = It was left as it is. Restore a backup.
data-newer = This data is from a newer version (format { $found }; this one reads up to { $known }).
    .hint = Update the program. Nothing was changed.
other-environment = This file belongs to another environment ({ $environment }).
journal-broken = The journal was altered at event { $seq }.
    .hint = Keep the data folder as it is, and compare it with a backup.
state-differs = The table { $table } does not match the journal.
    .hint = A record was changed, or the latest events were removed.
clock-wrong = This computer's clock looks wrong: the last trusted date was { $date }.
    .hint = Set the date and time, or confirm that they are right (ivce confirm-clock). Until then no binding is taken, and the queue is safe.
crypto-failed = The cryptography library failed.
    .hint = Restart the program.
worker-crashed = The helper process stopped.
    .hint = Try again.
worker-hung = The helper process did not answer in { $seconds } seconds.
unexpected = An unexpected error occurred.
    .hint = Send the details to support.

## Requests

request-unknown = There is no request { $id }.
request-moved-on = The request has moved on, and this no longer applies.
    .hint = Look at where it stands now.
interrupted = The program stopped during the send.
resend-refused = The resend was refused ({ $result }): { $reason }
    .hint = The first send may have counted. Ask the back office.
token-unknown = The back office no longer knows this initialisation's token.
refusal-reported = A supervisor entered that the back office refused it.
backoffice-refused = The back office refused ({ $result }): { $reason }
backoffice-busy = The back office asked to try later ({ $result }).
client-unknown = The back office does not know this station ({ $result }): { $reason }
    .hint = Check the client id, and that the public key is registered.
access-denied = The back office denied access (HTTP { $status }).
    .hint = Check that the certificate and the IP address are registered.
reply-lost = The connection broke before the reply arrived.
reply-timeout = The reply did not arrive in time.
reply-empty = The reply was empty.
reply-web-page = A web page came in place of the reply.
reply-malformed = The reply was cut short, or its XML is invalid.
reply-not-soap = The reply is not a SOAP message.
reply-redirect = The server answered with a redirect (HTTP { $status }), which was not followed.
reply-too-large = The reply is over the limit of { $megabytes } MB.
reply-incomplete = The reply lacks an essential value.
reply-for-another = The reply is about another tag or another request.
result-unknown = The reply has a code that the contract does not know: { $result }.
server-fault = The back office failed while processing ({ $result }): { $reason }
http-status = The server answered with HTTP { $status }.

## Connection and contract

offline = No connection to the back office.
    .hint = Sending resumes by itself when it returns.
dns-failed = The server's name was not found.
    .hint = Check the internet connection and the address.
gateway-down = The back office is down (HTTP { $status }).
    .hint = Sending resumes by itself when it returns.
captive-portal = The network showed a page in place of the back office.
    .hint = Open a browser and finish signing in to the network.
address-redirects = The back office's address redirects to another (HTTP { $status }).
    .hint = Set the final address.
proxy-refused = The proxy refused access.
    .hint = Check the user and password. Only Basic authentication works: NTLM, Negotiate and PAC scripts do not.
server-untrusted = The server's certificate is not trusted, and nothing was sent.
    .hint = Check the address and the clock, or add the ICP-Brasil root in the settings.
client-certificate-refused = The server refused this station's certificate.
    .hint = Ask the back office whether it is registered.
tls-failed = A secure connection could not be made.
    .hint = The server needs TLS 1.2 or 1.3, with current ciphers and no renegotiation.
address-missing = The back office's address is missing.
    .hint = Enter it in the settings.
address-invalid = The address is invalid.
    .hint = Use https://server/path, with no user, password or query.
plain-http = With http:// the data travels unprotected.
    .hint = Use https://, or allow plain HTTP explicitly.
client-id-missing = The client id is missing.
    .hint = Enter it in the settings.
contract-invalid = The contract has an error in { $file }, line { $line }.
contract-unconfirmed = The contract in use is a reconstruction, never tested with the real back office.
    .hint = In the settings, load the official one or confirm this one for Produção.
operation-missing = The contract lacks the operation { $operation }.
station-value-missing = The contract needs a valid “{ $label }”.
    .hint = Enter it in the settings.
grant-value-missing = The contract needs “{ $label }”, which comes from the initialisation and which this tag lacks.
    .hint = Import the tag list of the station that prepared it.
not-in-training = Treinamento always uses the simulated back office.
    .hint = Change the environment first.
only-in-training = This exists only in Treinamento.
loopback-only = The simulation uses only this machine's addresses, such as 127.0.0.1.
sandbox-failed = The simulation failed.
    .hint = See that the port is free and the data folder is writable.

## Certificates and cards

key-not-chosen = Choose the certificate.
    .hint = Do so in the settings.
key-locked = Unlock the certificate to go on.
pcsc-unavailable = Start the smart-card service.
    .hint = On Linux, install and start pcscd. On Windows it runs only while a reader is plugged in.
pcsc-denied = The system denied access to the readers.
    .hint = Allow this user in pcscd's polkit rule.
reader-absent = Plug in the card reader or the token.
card-absent = Insert the card.
card-removed = The card was removed.
    .hint = Insert it and type the PIN again.
card-failed = The card did not answer as expected.
    .hint = Take it out, insert it and type the PIN again.
other-card = This card does not have the chosen certificate.
    .hint = Insert the right one or, after a renewal, choose the new certificate in the settings.
driver-missing = Install the card's driver: { $driver }.
card-unrecognised = There is a card, and no driver recognises it.
    .hint = Install the driver that your certificate authority names.
module-missing = No card driver was found.
    .hint = Install the maker's, or pick its file.
module-unusable = The driver { $path } did not load.
    .hint = Install it again, in its 64-bit version.
module-stopped = The driver { $path } crashed or hung.
    .hint = The queue is intact. Type the PIN again.
pin-wrong = Wrong PIN.
    .hint = A few mistakes block the card.
login-failed = The card did not take the PIN.
    .hint = A try may have been spent.
pin-last-try = Last try: another wrong PIN blocks the card.
pin-blocked = The card is blocked.
    .hint = Unblock it with the PUK, in its maker's program.
pin-expired = The PIN has expired.
    .hint = Change it in the card maker's program.
pin-must-be-typed = The last PIN try did not succeed, so IVCE_PIN will not be used.
    .hint = Type the PIN in the window, or with “ivce certificate unlock”.
login-under-way = The card is still checking the PIN.
secret-missing = The secret cannot be asked for here.
    .hint = Use a terminal, or set { $variable }.
password-wrong = Wrong password.
keyring-unavailable = The system's keyring is not available.
    .hint = Go on without keeping the password.
not-a-key-file = This file is neither an A1 certificate nor a PEM key, or it is damaged.
key-missing = The certificate came without its private key.
    .hint = Export it again, with the key.
certificate-unreadable = The certificate could not be read.
certificate-not-found = The card does not have exactly one certificate with that fingerprint.
certificate-expired = The certificate expired on { $date }.
    .hint = Renew it, and choose the new one in the settings.
certificate-not-yet-valid = The certificate is valid only from { $date }.
    .hint = Check the clock.
certificate-expiring =
    { $days ->
        [0] The certificate expires today.
        [one] The certificate expires in 1 day.
       *[other] The certificate expires in { $days } days.
    }
    .hint = Renew it, and register the new key with the back office.
certificate-usage = The certificate is not for client authentication.
key-too-weak = The key must be RSA of at least { $bits } bits.
signature-wrong = The signature does not match the certificate.
    .hint = Nothing was sent. Update the card's driver.

## Programmers and tags

programmer-not-chosen = Choose the programmer.
    .hint = Do so in the settings.
programmer-syntax = Use pcsc, pcsc:READER, m100:PORT or mercury:PORT.
programmer-absent = Plug in the programmer.
programmer-busy = Another program is using the programmer.
    .hint = Close it.
programmer-silent = The programmer does not answer.
    .hint = Check the chosen model, the cable and the power.
port-absent = Plug in the programmer: there is no port { $port }.
port-busy = Port { $port } is in use.
    .hint = Close the other program. On Linux, ModemManager holds a new port for about 10 seconds.
port-denied = No permission to use port { $port }.
    .hint = Add this user to the dialout group, and log in again.
port-taken-by-brltty = There is no port { $port }, and brltty is running.
    .hint = It takes some programmers for braille displays. If nobody here uses one, disable its rule.
kernel-has-reader = Linux has claimed the NFC reader for itself.
    .hint = Blacklist the pn533_usb module, and plug it in again.
reader-unsupported = This programmer lacks the commands needed.
command-refused = The programmer refused a command.
    .hint = Unplug it and plug it in again.
band-refused = The programmer did not take the Brazilian band, so it will not transmit.
antenna-fault = Connect the programmer's antenna.
tag-absent = Put the tag on the programmer.
several-tags = More than one tag is in reach.
    .hint = Leave only one on the programmer.
tag-silent = The tag did not answer.
    .hint = Centre it on the programmer.
tag-swapped = The tag on the programmer is no longer the same.
    .hint = Check before going on.
tag-unknown = This station does not know tag { $tid }.
tag-moved-on = The tag's state does not allow this.
tag-not-ready = The tag has not been written, and must not leave the shop.
    .hint = Use a ready tag.
tag-never-initialised = This tag has not been initialised.
    .hint = Prepare it first. If it came ready from another station, put it on the programmer or import its list.
tag-unvouched = This tag is not in this station's stock.
    .hint = Confirm that it has been initialised.
tag-foreign = This tag is protected by another system, or belongs to another environment.
tag-holds-data = The tag already holds someone else's data.
    .hint = It is overwritten only if you say so.
tag-altered = The tag no longer holds what was written to it.
    .hint = Scrap it.
tag-not-allowed = The contract does not allow this kind of tag.
tag-unsupported = This model of tag is not supported.
tag-locked = The tag is locked with another password.
    .hint = Use another tag.
tag-too-small = The tag has no room for the identifier.
    .hint = Scrap it, and use another model.
tag-must-be-read = Under this contract the tag is written here.
    .hint = Put it on the programmer.
write-interrupted = The write is incomplete.
    .hint = Put the same tag back to finish it.
write-failed = The tag did not take the write.
    .hint = Take it off and put it back. If it fails again, scrap it.
grant-empty = The grant brought no valid data to write.
    .hint = Check the contract.
not-a-tag-list = This file is not a list of ready tags.
stock-empty = There is no other ready tag.
    .hint = Prepare some first.

## CRLVs and fleet lists

not-a-pdf = This file is not a PDF.
    .hint = Use the CRLV-e's PDF, or type the data.
pdf-damaged = The PDF is damaged.
    .hint = Download it again, or type the data.
pdf-protected = The PDF is protected by a password.
    .hint = Ask for a copy without one, or type the data.
pdf-scan = The PDF is only a picture, such as a photo or a scan.
    .hint = Ask for the original file, or type the data.
pdf-is-atpv = This PDF is an ATPV-e, the transfer form, and not a CRLV-e.
    .hint = Ask for the CRLV-e, or type the data.
pdf-unrelated = This PDF is not a CRLV-e.
    .hint = Choose another file, or type the data.
pdf-too-long = The PDF is over the limit of { $limit } pages.
crlv-layout = The CRLV-e on page { $page } does not follow the known template.
    .hint = Ask for the original file, or type the data.
several-crlvs = This PDF has { $count } CRLVs.
    .hint = Import it as a fleet.
no-pdfs = There are no PDFs in this folder.
fleet-unreadable = The spreadsheet could not be opened.
    .hint = If it has a password or is damaged, save a copy as .xlsx with no password.
fleet-is-web-page = This file is an HTML or XML page, not a spreadsheet.
    .hint = Open it in Excel, and save it as .xlsx.
fleet-has-no-header = No column of plates was found.
    .hint = The list needs a header with “Placa” in its first 30 rows.
fleet-too-long = The list is over the limit of { $limit } vehicles.
    .hint = Split it.
fleet-has-problems = Nothing was imported, as the list has problems ({ $count }).
    .hint = See them in the preview, or with --dry-run.
several-sheets = More than one sheet has a list: { $sheets }.
    .hint = Choose one, with --sheet.
row-misaligned = This row's columns do not match the header.
    .hint = Look for a stray separator or quote.
row-repeats = This vehicle is already on row { $row }, with other data.
number-of-another =
    { $source ->
        [binding] This number belongs to vehicle { $placa }, by its binding.
        [crlv] This number belongs to vehicle { $placa }, by its CRLV.
       *[list] This number belongs to vehicle { $placa }, in the fleet { $list }.
    }
number-differs =
    { $source ->
        [binding] Vehicle { $placa } was bound with { $known }.
        [crlv] The CRLV of { $placa } has { $known }.
       *[list] In the fleet { $list }, vehicle { $placa } has { $known }.
    }
columns-disagree = The column “{ $column }” gives another value for the same field.
cell-is-date = Excel turned this value into a date.
    .hint = Type it again, in a text cell.
cell-lost-digits = Excel kept this number in scientific notation, and its digits are lost.
    .hint = Type it again, in a text cell.
cell-is-error = This cell shows an Excel error in place of its value.
documento-ambiguous = Without its leading zeros, this number is both a CPF and a CNPJ.
    .hint = Write it in full.
weight-unit-unclear = This weight does not fit the column's unit.
    .hint = Use only kilograms, or only tonnes.

## Accounts, records and backups

no-accounts = This environment has no accounts yet.
    .hint = Create the first supervisor in the window, or with “ivce user init”.
accounts-exist = This environment already has accounts.
account-exists = There is already an account named { $name }.
    .hint = Choose another name, or edit that account.
supervisor-must-vouch = This station already has supervisors, in another environment.
    .hint = One of them must agree, with their name and password.
no-station-here = There is no station in { $path }.
    .hint = Check --data and IVCE_DATA. To make one, use “ivce environment”.
sign-in-required = Sign in.
    .hint = In a terminal, use --user.
sign-in-failed = Wrong user or password.
sign-in-delayed = There were too many wrong passwords.
    .hint =
    { $count ->
        [one] Wait 1 second.
       *[other] Wait { $count } seconds.
    }
supervisor-only = Only a supervisor can do this.
own-request = Another supervisor must approve your request.
last-supervisor = There must be at least one supervisor.
password-short = The password needs at least { $limit } characters.
passwords-differ = The two passwords differ.
recovery-code-wrong = The recovery code is wrong.
period-invalid = The period ends before it begins.
no-receipt = Only a binding that was not undone has a receipt.
owner-has-open-request = This owner's request { $id } is still open.
    .hint = Settle it before erasing the data.
backup-failed = Today's backup failed.
    .hint = Check the backup folder in the settings.
data-in-use = Another program has this data open.
    .hint = Close the window and any background sender before restoring.
restored = The data came from a copy, and this request may have been sent after it was made.
webhook-failing = The shop's system is not taking its webhooks.
    .hint = They are kept, and will be sent again.
message-rejected = The back office did not understand the message ({ $result }): { $reason }
    .hint = Check the contract.
identifier-taken = This identifier already belongs to tag { $tid }.
broker-address = Correct the broker's address or the queue's name.
    .hint = Use amqps://user:password@host; amqp:// is only for this machine.
broker-failing = The broker did not confirm the reads.
    .hint = They stay stored, and go with the next try.
lot-unknown = Lot { $sale } has not been received.
    .hint = Receive it by the sale's number.
lot-busy = This lot already has request { $id } open.
    .hint = Settle it in the queue.
lot-not-open = Only a lot that was received and is undecided can be confirmed or refused.
lot-refused = This lot was refused, or its sale was cancelled.
    .hint = Return the tags to the factory.
tag-outside-lots = No confirmed lot lists this tag.
    .hint = The back office may refuse it. Confirm its lot in Stock, or initialise it anyway in Install (in a terminal, --outside-lots).
tag-list-invalid = Correct line { $line } of { $path }.
    .hint = Use a text or CSV file with one TID a line, in hex. Name further columns in a header, such as tid,ep.
tag-list-size = The list must have from 1 to { $limit } tags.
ep-missing = Tag { $tid } has no EP.
    .hint = Complete the list, or use --generate-into.
read-invalid = Correct read { $row }.
    .hint = Nothing was stored.
account-unknown = There is no account named { $name }.
    .hint = To create it, give it a password.
extra-unknown = The contract asks for no value named { $name }.

## The hub

hub-address = The hub's address is not valid.
    .hint = Use postgres://ROLE@HOST/DATABASE, with no password in it. TLS is automatic.
hub-unreachable = The hub does not answer.
    .hint = The station works on, and sends everything when it is back.
hub-untrusted = The hub did not prove its identity.
    .hint = It needs TLS, with a certificate for this address. If the authority is your own, give its root certificate.
hub-denied = The hub refused the credential.
    .hint = Check the role and the password. It may be revoked, or may not allow this; see the details.
hub-password-missing = The hub's password is missing.
    .hint = Enter it in Settings › Hub, or set IVCE_HUB_PASSWORD.
hub-missing = This database does not exist, or does not hold this credential's hub.
    .hint = Check its name. For a new hub, create the database and then run “ivce hub init”.
hub-exists = This database already has a hub.
hub-server-unfit = The hub needs PostgreSQL 15 or later, and a UTF8 database.
hub-format = The hub has format { $found }, and this program knows { $known }.
    .hint = Use the version of the program that created it.
hub-environment = This hub belongs to another environment ({ $environment }).
hub-copy = This data folder was copied or restored, and is no longer the one that the hub knows.
    .hint = Nothing was shared. If two copies are in use, stop one. Then have the administrator revoke the station and enrol it again.
hub-twin = This data folder is station { $name }'s, or a copy of it.
    .hint = Use the credential of { $name }. To replace that, revoke it first. A new station starts from an empty folder.
hub-failed = The hub gave an unexpected answer.
    .hint = Send the details to its administrator. A supervising station should run the newest version of the program.
hub-not-joined = This station has joined no hub.
hub-not-supervising = This station is not enrolled for supervision.
station-exists = There is already a station called { $name }.
    .hint = Choose another name, or revoke that one first.
station-unknown = There is no active station called { $name }.
remote-unknown = The hub has no request { $id } of station { $station }.
    .hint = Check the name and the number in the review list.
only-at-own-station = This can be done only at the station itself.
    .hint = “ivce review” lists every station's requests.
conflict-not-open = Conflict { $id } does not exist, or is already closed.
tag-elsewhere = This tag was already prepared or used at station { $station }.
    .hint = Use another tag.
vehicle-fitted-elsewhere = This vehicle was already fitted with tag { $tid } at station { $station }.
    .hint = Go on only if that tag was cancelled. A supervisor will see the conflict.
hub-credential-taken = This credential is station { $name }'s, which uses another data folder.
    .hint = Check the folder. Each station needs a credential of its own.
decision-waiting = A decision about this request is already on its way to its station.
