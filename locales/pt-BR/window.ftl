## Everywhere

screens = Telas
screen-install = Instalar
screen-prepare = Preparar tags
screen-queue = Fila
screen-stock = Estoque
screen-settings = Configuração
cannot-open = Não foi possível abrir os dados
actions = Ações
back = Voltar
close = Fechar
details = Detalhes
history = Histórico
just-now = agora
next = Próxima
open = Abrir
page-range = { $from } a { $to } de { $total }
previous = Anterior
reason = Motivo
save = Salvar
saved = Salvo.
choose-file = Escolher o arquivo
since = Desde
state = Situação
tag = Tag
try-again = Tentar agora
resume-queue = Retomar o envio
    .hint = Faça isso depois de corrigir a causa. Se outros pedidos tiverem a mesma falha, o envio para de novo.
resume-refused =
    { $count ->
        [one] 1 pedido recusado por essa falha volta para a fila.
       *[other] { $count } pedidos recusados por essa falha voltam para a fila.
    }
resume-doubts =
    { $count ->
        [one] Reenviar também o pedido que ficou em dúvida: o back office confirmou que não o executou
       *[other] Reenviar também os { $count } pedidos que ficaram em dúvida: o back office confirmou que não os executou
    }
resume-leaves-doubts =
    { $count ->
        [one] 1 pedido em dúvida continua à espera de um supervisor.
       *[other] { $count } pedidos em dúvida continuam à espera de um supervisor.
    }
working = Aguarde…

## Banner and status bar

no-fiscal-value = sem valor fiscal
present-blank = Pôr tag nova
swap-for-blank = Trocar por tag nova
present-from-stock = Pôr tag do estoque
remove-tag = Tirar a tag
cut-network = Cortar a rede
restore-network = Religar a rede
lose-reply = Perder uma resposta
reply-will-be-lost = A resposta do próximo vínculo vai se perder.
bar-programmer = Gravador
bar-key = Certificado
bar-link = Back office
bar-queue = Fila
bar-stock = Estoque
programmer-virtual = Virtual
programmer-pcsc = PC/SC (NFC)
programmer-m100 = M100 / R200
programmer-mercury = ThingMagic
key-unknown = Verificando
key-needs_pin = Digite o PIN
key-needs_password = Digite a senha
key-unlocked = Desbloqueado
link-unknown = Verificando
link-online = Conectado
link-offline = Sem conexão
link-paused = Envio pausado
open-requests =
    { $count ->
        [0] Em dia
        [one] 1 pedido
       *[other] { $count } pedidos
    }
ready-tags =
    { $count ->
        [0] Nenhuma pronta
        [one] 1 pronta
       *[other] { $count } prontas
    }
clock-is-right = O relógio está certo
work-waits-for-key = Há pedidos aguardando assinatura.

## Unlocking

unlock = Desbloquear
unlock-title = Desbloquear o certificado
lock = Bloquear
pin = PIN do cartão
certificate-password = Senha do certificado
sure-of-pin = Tenho certeza deste PIN
pin-count-low = Já houve erro de PIN neste cartão.

## The tag on the programmer

no-tag = Nenhuma tag
    .hint = Coloque uma tag no gravador.
advice-blank = Ela precisa ser inicializada antes de ir para um veículo.
advice-adopt = Se foi inicializada em outro posto, pode ser vinculada. O supervisor será avisado.
advice-foreign = Ela já tem dados ou senha. Separe-a.
advice-not_allowed = O contrato não aceita esta família de tags.
advice-requested = Deixe-a no gravador. Ela não pode sair do posto antes de ser gravada.
advice-batch-requested = Espere a gravação ou passe para a próxima e traga esta de volta depois.
advice-granted = Gravando. Não mexa na tag.
advice-ready = Preencha o veículo e vincule.
advice-dispatched = Ela consta no estoque de outro posto. Vincule só se ela voltou de lá.
advice-suspect = Ela pode ter sido instalada num período cujos dados se perderam.
advice-cancelling = O cancelamento dela, no veículo { $placa }, ainda não terminou.
advice-batch-ready = Pode passar para a próxima.
advice-altered = O conteúdo não é mais o que foi gravado. Descarte-a.
advice-fitted = Ela é do veículo { $placa }.
advice-bound = Ela é do veículo { $placa }.
advice-refused = O back office recusou o último pedido desta tag.
advice-scrapped = Ela não pode mais ser usada.
overwrite = Apagar e inicializar
    .hint = O conteúdo abaixo será perdido. Se a tag for de outro sistema, ela deixa de funcionar nele.
see-request = Ver o pedido
choose-programmer = Escolher o gravador
type-tag = Digitar o número da tag
    .hint = Digite ou leia o código de barras duas vezes: um número errado custa uma tag.
tag-id = Número da tag (TID)
tag-id-again = Repita o número
use-this-tag = Usar esta tag
typed-tag = Tag digitada
    .hint = Se este posto não a preparou, o supervisor será avisado.
correcting = Correção de vínculo
    .hint = A tag continua no veículo e não precisa ser lida.
use-programmer = Voltar ao gravador

## Instalar

sample-truck = CRLV de exemplo
clear-form = Limpar
confirm-title = Esta tag vai neste veículo?
    .hint = Depois de enviado, um vínculo errado só se corrige com outra tag.
confirm-bind = Confirmar vínculo
checked-against-crlv = Conferi no CRLV.
receipt-held = Vínculo registrado
    .hint =
    { $count ->
        [0] Enviando.
        [one] O envio começa em 1 segundo.
       *[other] O envio começa em { $count } segundos.
    }
receipt-waiting = Vínculo na fila
    .hint = { $wait }. O veículo já pode seguir.
receipt-done = Vínculo confirmado
    .hint = O back office confirmou. A tag está ativa.
receipt-refused = Vínculo recusado
    .hint = Corrija antes de liberar o veículo.
receipt-in_doubt = Vínculo em dúvida
    .hint = Não se sabe se o back office o registrou. Um supervisor precisa decidir.
receipt-exhausted = Vínculo não enviado
    .hint = O back office adiou vezes demais.
receipt-withdrawn = Vínculo desfeito
receipt-reported = Vínculo confirmado por um supervisor
    .hint = A resposta não chegou, e um supervisor informou que a tag está ativa.
receipt-cancelling = Tag em cancelamento
    .hint = O vínculo foi confirmado, e depois o cancelamento foi pedido.
receipt-cancelled = Tag cancelada
    .hint = Ela não vale mais.
undo-paused = O envio espera a sua resposta.
next-vehicle = Próximo veículo
next-same-owner = Outro do mesmo proprietário

## Preparar tags and Estoque

start-batch = Iniciar preparo
stop-batch = Encerrar preparo
batch-intro = Tags prontas podem ser instaladas sem rede
    .hint = Inicie o preparo e ponha uma bandeja de tags no gravador UHF, ou passe-as uma a uma. Um bipe: pedido feito. Dois, subindo: pronto. Três graves: olhe a tela.
in-this-batch = Prontas neste preparo
second-pass = Autorizadas, falta gravar
batch-target = Meta
towards-target = { $ready } de { $target }
target-reached = Meta atingida: { $ready } de { $target }
tray = Bandeja
tray-away = Fora da bandeja
tray-done = Bandeja pronta. Pode pôr a próxima.
tray-progress = { $ready } de { $count } prontas
tray-leave-it = deixe a bandeja no gravador
tray-strays =
    { $count ->
        [one] Uma tag nova não consta de lote confirmado, e fica como está. Ela é da bandeja?
       *[other] { $count } tags novas não constam de lote confirmado. Conte as da bandeja: se forem menos, há outras por perto.
    }
tray-confirm =
    { $count ->
        [one] Preparar também
       *[other] São { $count }: preparar
    }
tray-still-here = Ainda está na bandeja.
    .hint = Tire metade das tags e veja se este aviso muda.
tray-has-left = Saiu da bandeja.
    .hint = Está entre as que você acabou de tirar. Devolva metade delas.
tray-owed =
    { $count ->
        [one] Uma tag saiu antes de ser gravada. Ponha-a de volta.
       *[other] { $count } tags saíram antes de ser gravadas. Ponha-as de volta.
    }
chip = { $name } · EPC de { $epc_bits } bits · { $user_bits } bits de usuário · com senha
chip-without-password = { $name } · EPC de { $epc_bits } bits · { $user_bits } bits de usuário · sem senha
ready-in-stock = Prontas em estoque
stock-low = O estoque de tags prontas está baixo. Prepare mais enquanto há rede.
stock-no-rate = Sem instalações recentes para estimar
no-tags = Nenhuma tag nesta situação
origin-imported = importada
origin-unverified = não verificada
import-tags = Importar lista
export-tags = Enviar a outro posto
    .hint = Seguem as tags preparadas por último, que saem deste estoque. Leve o arquivo com elas e importe-o no destino.
tag-list-file = tags-prontas
how-many = Quantas tags

## Fila

filter-open = Abertos
filter-attention = Para decidir
filter-all = Todos
filter-pending = Inicializações pendentes
find-requests = Buscar placa, tag ou frota
ticked =
    { $count ->
        [one] 1 marcado
       *[other] { $count } marcados
    }
supervisor-goes-on = Falta um supervisor concluir a configuração.
settings-station = Posto
settings-office = Certificado e back office
settings-programmer = Gravador
settings-users = Usuários
settings-data = Dados e outros postos
settings-doctor = Diagnóstico
queue-empty-open = Nada na fila
    .hint = Tudo o que foi feito aqui já chegou ao back office.
queue-empty-attention = Nada para decidir
queue-empty-all = Ainda não há pedidos
    .hint = Comece preparando uma tag.
request = Pedido
waits-for = O que falta
opened = Aberto
next-try = Próx. tentativa
decide = Decidir
call-back = Chame o veículo de volta:
export-doubts = Exportar dúvidas
doubts-file = duvidas
doubt-explained = O pedido saiu, mas não se sabe se o back office o executou. Pergunte a ele e registre a resposta aqui.
identifier = Identificador IVC-e
token = Token
overridden = Aviso confirmado
xml-sent = XML enviado
xml-received = Resposta recebida
undo = Desfazer
already-glued = Sim: ela será descartada
back-to-refusal = A tag continua no veículo, e a recusa anterior volta a valer.
abandon-request = Abandonar o pedido
    .hint = Ele é encerrado sem resposta. O back office pode tê-lo executado.
partner = Troca de tag
partner-bind = Decidida junto com o cancelamento da tag antiga
partner-cancel = Decidida junto com o vínculo da tag nova
old-tag-lost = O cancelamento da tag antiga já foi enviado. O veículo ficará sem tag.
installed = Instalação
was-glued = A tag nova já foi colada?
not-glued = Não: ela volta a ficar disponível

## Configuração

section-environment = Ambiente
    .hint = Cada ambiente tem os seus dados, e nada passa de um para outro.
section-certificate = Certificado
    .hint = Assina cada pedido. O back office precisa cadastrar a chave pública antes do primeiro envio.
section-programmer = Gravador
    .hint = Tags de veículo são UHF. Leitoras PC/SC só alcançam tags NFC de 13,56 MHz.
section-contract = Contrato
    .hint = Define os campos e os códigos de cada mensagem.
section-connection = Conexão
    .hint = O endereço e o identificador são informados pelo back office.
section-doctor = Diagnóstico
    .hint = Testa cada elo, da pasta de dados ao back office.
section-preferences = Preferências
about-treinamento = Back office, gravador e certificado simulados. Não precisa de nada.
about-homologacao = O serviço de testes do back office. As tags recebem uma marca de teste e podem ser reaproveitadas.
about-producao = Trabalho de verdade. As tags são gravadas e protegidas por senha.
in-use = Em uso
switch = Mudar
switch-to = Mudar para { $name }
supervisor-password = Senha do supervisor
needs-supervisor = Sair deste ambiente exige um supervisor.
needs-voucher = Um supervisor de { $name } precisa autorizar.
search-cards = Procurar certificados
see-with-pin = Ver com o PIN
sealed-card = Só mostra os certificados depois do PIN.
key-file-renewed = O arquivo do certificado mudou. Desbloqueie-o para ver e usar o novo.
pick-module = Escolher o driver
pick-key-file = Usar arquivo A1
keep-in-keyring = Guardar a senha no chaveiro do sistema
export-public-key = Exportar chave pública
public-key-file = chave-publica
use-this = Usar este
use-as = Usar como { $name }
forget = Remover
answering = Respondendo
connectors = Portas e leitoras
no-connectors = Nenhuma porta ou leitora encontrada. Conecte o gravador e procure de novo.
search-again = Procurar de novo
load-contract = Carregar pasta de contrato
use-shipped = Usar o contrato incluído
rehearse = Ensaiar
    .hint = Inicializa, vincula e cancela uma tag virtual com um caminhão inventado, e mostra cada mensagem.
rehearsal-tid = TID, se o back office exigir um de seus lotes
reconstructed = Reconstruído
reconstructed-title = Usar um contrato reconstruído em Produção?
    .hint = Os campos e códigos dele foram deduzidos de um manual incompleto, e ele nunca foi testado com o back office real.
reconstructed-accept = Entendo que os pedidos podem ser recusados
address = Endereço do back office
client-id = Identificador de cliente
timeout = Espera pela resposta (s)
proxy-system = O do sistema
proxy-direct = Nenhum
proxy-manual = Outro
proxy-address = Endereço do proxy
proxy-user = Usuário
proxy-password = Senha (vai ao chaveiro)
allow-plain-http = Permitir http://, em que os dados trafegam sem proteção
trusted-root = Autoridade confiável
add-root = Adicionar raiz ou cadeia
language = Idioma
preference-undo_s = Tempo para desfazer um vínculo (s)
preference-overdue_h = Avisar de pedido aberto há mais de (h)
preference-stock_days = Estoque mínimo (dias sem rede)
start-here = Comece por aqui: { $step }
then = Depois: { $step }
all-fine = Tudo em ordem.
fine-so-far = O que foi possível testar está em ordem.
finding-fine = Em ordem
finding-skipped = Não testado
finding-unseen = Não conferido
finding-broken = Com problema
test-again = Testar de novo
save-report = Salvar relatório
report-file = diagnostico

## CRLVs, parked forms and Veículos

screen-vehicles = Veículos
drop-crlv = Solte ou cole aqui o CRLV-e, em PDF ou foto.
pick-crlv = Abrir CRLV-e
print-receipt = Imprimir comprovante
save-receipt = Salvar em PDF
paper = Papel
paper-a4 = A4
paper-roll = Bobina de 80 mm
action-attach = Fotos e entrega
proof-title = Fotos e entrega de { $placa }
    .hint = Solte ou cole as fotos aqui. Elas são guardadas na hora, sem a localização.
pick-photos = Escolher fotos
remove-photo = Retirar { $name }
photo-title = Foto da instalação
    .hint = Enquadre a tag no veículo, de preferência com a placa.
take-photo = Fotografar
position = Local da tag
    .hint = Para-brisa, ao centro; Para-brisa, lado do motorista; Para-brisa, lado do passageiro; Frente da carreta; Lateral da carreta
receiver = Quem recebeu o veículo
note = Observação
lacks-photo = Falta a foto da instalação.
missing-photos =
    { $count ->
        [0] Nenhuma instalação sem foto
        [one] 1 instalação sem foto
       *[other] { $count } instalações sem foto
    }
see-them = Ver
save-dossier = Dossiê em PDF
dossier-file = dossie-{ $placa }
day = Trabalho do dia
fleet-in-hand = Frota em andamento
fleet-progress = { $fitted } de { $vehicles } com tag
fleet-excused =
    { $count ->
        [one] 1 não instalado
       *[other] { $count } não instalados
    }
fitted-today =
    { $count ->
        [one] Hoje: 1 instalação
       *[other] Hoje: { $count } instalações
    }
excuse = Não instalado
    .hint = O motivo sai na lista de fechamento de { $fleet }. Se o veículo receber a tag depois, ele some.
usual-excuses = Em viagem; Em manutenção; Vendido; Documento pendente; Cliente recusou
excused = { $placa } ficou como não instalado.
unexcuse = Tirar o motivo
plate-or-number = Placa ou número de frota
close-fleet = Fechamento
closing-list = Lista de fechamento
    .hint = O que foi instalado em { $fleet }, o que não foi e por quê, com totais e linhas para assinar.
closing-pdf = PDF, para assinar
closing-xlsx = Planilha do Excel
closing-file = fechamento-{ $name }
will-be-unsigned = O certificado está bloqueado, então o PDF sai sem assinatura digital.
sold-or-replated = Vendido ou nova placa
sold-or-replated-title = O que mudou em { $placa }?
change-replated = A placa mudou, inclusive para o padrão Mercosul
change-sold = Foi vendido, e o novo dono quer uma tag
change-gone = Foi vendido ou baixado, e fica sem tag
change-reason-replated = Troca de placa
change-reason-sold = Veículo vendido
change-reason-gone = Veículo vendido ou baixado
cost-of-new-tag = Isto custa uma tag nova. A atual, { $tid }, é cancelada e não serve mais: o back office não transfere nem corrige um vínculo.
    .hint = Um supervisor aprova a troca, e a nova só vale depois que a atual for cancelada. Tags prontas em estoque: { $count }. A seguir, leia o CRLV novo ou digite o que mudou.
cost-of-cancelling = Isto custa a tag { $tid }: cancelada, ela não serve para nenhum outro veículo.
    .hint = Um supervisor aprova o cancelamento. Nenhuma tag do estoque é usada.
go-on-to-new-tag = Seguir para a tag nova
cancellation-asked = Cancelamento pedido. Ele aguarda um supervisor.
add-files = Juntar arquivos
point-out-plates = O cabeçalho não foi reconhecido. Diga abaixo qual coluna tem as placas.
fleet-ready = Prontos para instalar: { $ready } de { $vehicles }. Problemas: { $problems }.
fleet-lacks = Para vincular, ainda falta:
fleet-crlvs = CRLVs lidos: { $read }. Com a assinatura da SENATRAN conferida: { $verified }.
fleet-matched = Achados na planilha: { $matched }. Fora dela, e incluídos: { $added }.
for-all = Para quem não tiver
what-it-lacks = O que falta
ready-to-fit = Pronto
showing-first = Mostrando os primeiros { $shown } de { $total }.
field-own = Guardar como está
field-fleet_number = Número de frota
letterhead = Cabeçalho dos comprovantes
from-certificate = Usar os dados do certificado
preference-require_photo = Exigir foto de cada instalação
preference-company = Empresa
preference-company_document = CNPJ
preference-company_address = Endereço da empresa
preference-shop = Nome do posto
logo = Logotipo
pick-logo = Escolher logotipo
remove-logo = Tirar o logotipo
drop-or-scan-crlv = Leia o QR code do CRLV-e, ou solte ou cole aqui o PDF ou a foto.
crlv = CRLV
camera = Câmera
camera-title = Mostre o CRLV à câmera
    .hint = Aproxime o QR code grande até ele ocupar boa parte da imagem, e segure firme. A leitura é automática.
choose-crlv = Qual veículo recebe a tag?
    .hint = Os outros ficam guardados: depois, basta digitar a placa.
use-crlv = Usar este CRLV
signed-value = No CRLV assinado:
restore-signed = Voltar ao assinado
picture = Documento, para digitar
zoom-in = Ampliar
zoom-out = Reduzir
turn = Girar
scanner = Leitor de QR code
baud = Velocidade da porta
crlv-keys = Chaves que conferem o CRLV
add-crlv-key = Adicionar chave
    .hint = Todo CRLV assinado com esta chave vai aparecer como conferido. Adicione só uma chave que você sabe ser da SENATRAN.
crlv-key-last-day = Último dia de validade, se houver
crlv-key-until = até { $day }
files-skipped =
    { $count ->
        [one] 1 arquivo ignorado
       *[other] { $count } arquivos ignorados
    }
source-crlv = Lido do CRLV-e
source-fleet = Do cadastro de veículos
source-previous = Do veículo anterior
all-fields = Mostrar os campos opcionais
known-vehicles = Veículos conhecidos
park = Guardar para depois
parked = Guardados para depois
no-plate = Sem placa
discard = Descartar { $name }
search = Buscar placa, RENAVAM, chassi, tag ou coluna do cliente
nothing-found = Nada encontrado
    .hint = Digite ao menos três caracteres do começo, ou os seis últimos da tag.
no-vehicles = Ainda não há veículos
    .hint = Solte aqui uma planilha ou uma pasta de CRLVs, e as placas passam a preencher o formulário.
vehicle = Veículo
fleet = Frota
no-fleet = Sem frota
fleet-missing = Sem tag
fleet-fitted = Com tag
none-missing = Todos os veículos desta frota têm tag
none-fitted = Nenhum veículo desta frota tem tag
replace-tag = Trocar a tag
edit-vehicle = Editar { $name }
    .hint = Vale só para a frota { $fleet }. Um vínculo já feito não muda.
remove-vehicle = Remover { $name }
    .hint = O veículo sai da lista. Uma instalação já feita continua registrada.
rename-fleet = Renomear
remove-fleet = Remover a frota
    .hint = Os { $count } veículos de { $name } saem da lista. As instalações já feitas continuam registradas.
import-fleet = Importar frota
import-folder = Pasta de CRLVs
save-template = Modelo de planilha
template-file = frota
import-all =
    { $count ->
        [one] Importar 1 veículo
       *[other] Importar { $count } veículos
    }
import-only =
    { $count ->
        [one] Importar só o válido
       *[other] Importar só os { $count } válidos
    }
reading = Lendo…
sheet = Aba
column = Coluna “{ $header }”
ignore-column = Ignorar
field-marca = Só a marca
where = Onde
problem = Problema
mend = Corrigir

## Accounts

sign-in = Quem está na bancada?
    .hint =
    { $count ->
        [0] A fila está em dia.
        [one] 1 pedido segue na fila.
       *[other] { $count } pedidos seguem na fila.
    }
sign-in-action = Entrar
first-supervisor = Crie o primeiro supervisor
    .hint = Não há senha padrão. Use pelo menos 8 caracteres.
first-supervisor-action = Criar
recover = Redefinir a senha de um supervisor
    .hint = A senha de um técnico é redefinida por um supervisor.
recover-action = Redefinir
recovery-code = Código de recuperação
code-noted = Já anotei
forgot-password = Esqueci a senha
switch-user = Trocar de usuário
user-name = Nome
password = Senha
current-password = Senha atual
new-password = Nova senha
password-again = Repita a senha
change-password = Trocar a minha senha
section-users = Usuários
    .hint = Cada ação fica registrada no nome de quem a fez.
add-user = Novo usuário
edit = Editar
role = Função

## Supervisão

screen-review = Supervisão
review-list = Pendências
review-charts = Números
sample-week = Semana de exemplo
why-here = Por que está aqui
tick-all = Marcar todos
installed-today = Instalações hoje
chart-days = Instalações
chart-stock = Tags prontas em estoque
chart-technicians = Por técnico
chart-ages = Idade da fila
chart-refusals = Recusas por causa
age-0 = Até 1 hora
age-1 = Até 1 dia
age-2 = Até 1 semana
age-3 = Mais antigos
other-cause = Outra causa
nothing-in-period = Nada no período
report = Relatório por período
report-rows = Uma linha por
rows-requests = Pedido deste posto
rows-installations = Instalação
from-day = De
to-day = Até

## Cancelling, records and backups

advice-cancelled = Ela não pode mais ser usada.
replaces = Este veículo já tem a tag { $tid }. Ela será cancelada, com a aprovação de um supervisor, e só então a nova será vinculada.
replace-reason = Motivo da troca
may-replace = A tag { $tid } foi abandonada neste veículo, e o back office pode tê-la vinculado. Nesse caso, informe um motivo para cancelá-la antes.
replacing = Este formulário troca a tag { $tid }.
vouch-for-tag = Esta tag não está no estoque deste posto. Confirmo que ela já foi inicializada; se não foi, o vínculo será recusado.
that-tag-is-gone = Confirmei que aquela tag não está neste veículo.
correction-over = Este vínculo não espera mais correção. Use Limpar.
purpose-correction = Correção
purpose-replacement = Troca
discard-form = Descartar
    .hint = O que foi preenchido neste formulário guardado se perde.
receipt-file = comprovante-{ $placa }
export-evidence = Exportar provas
section-data = Dados
    .hint = Cópias de segurança, diário e dados pessoais.
backups = Cópias de segurança diárias
backups-beside-data = As cópias estão no mesmo disco que os dados. Prefira outro disco ou uma pasta de rede.
back-up-now = Copiar agora
backup-folder = Escolher a pasta
restore = Restaurar
    .hint = O arquivo atual é guardado, e tudo o que ainda puder ser lido dele é recuperado. Pedidos que podem ter saído depois da cópia ficam em dúvida.
restore-done = Dados restaurados
    .hint = Eventos recuperados do arquivo anterior: { $count }.
restore-doubts = Pedidos que podem ter sido enviados depois da cópia: { $count }. Eles esperam uma decisão em Supervisão.
restore-file = Restaurar de um arquivo
restore-backup = Restaurar uma cópia de segurança
other-folder = Procurar em outra pasta
no-backups = Nenhuma cópia nesta pasta.
all-backups = Ver todas ({ $count })
use-recovery-code = Usar o código de recuperação
start-over = Começar um posto novo
    .hint = Use só se não houver cópia. A fila, o estoque e as contas do posto anterior não voltam, e as tags dele ficam desconhecidas.
close-loss = Já conferi
    .hint = Confira os comprovantes desse período com o back office, e decida os pedidos em dúvida. O aviso some para todos.
what-was-checked = O que foi conferido
tags-found = Todas as tags a conferir ({ $count }) continuam na prateleira
see-stock = Ver o estoque
verify-journal = Conferir o diário
audit-fine = O diário confere: { $count } eventos, último hash { $head }.
webhook = Avisos ao sistema da empresa
    .hint = Cada vínculo, recusa e cancelamento é enviado a este endereço. Deixe-o vazio para desligar.
webhook-address = Endereço
webhook-secret = Configure este segredo no sistema que recebe os avisos: { $secret }
erase-owner = Apagar dados de um proprietário
    .hint = Nome, documento e telefone são apagados para sempre: das mensagens guardadas, dos formulários e das cópias de segurança do posto. Uma cópia danificada é excluída.
erase = Apagar
preference-lock_min = Bloquear a tela após (min)
preference-backups_kept = Cópias de segurança guardadas
preference-approve_initialisations = Inicializações esperam a aprovação de um supervisor
preference-approve_bindings = Vínculos esperam a aprovação de um supervisor
subject = Assunto
outside-lots = Fora de qualquer lote confirmado. O back office pode recusá-la.
initialise-anyway = Inicializar mesmo assim
stock-tags = Tags
stock-lots = Lotes
sample-lot = Lote de exemplo
receive-lot = Receber lote
    .hint = A fábrica informa o número da venda. O back office responde com a lista de tags.
sale = Venda
sale-number = Número da venda
no-lots = Nenhum lote ainda
    .hint = Receba um lote pelo número da venda e confira as tags antes de confirmar a compra.
not-in-this-lot = Não consta do lote
present-delivered = Apresente as tags entregues
    .hint = Em gravador UHF, uma bandeja de cada vez. Cada leitura fica guardada: você pode parar e continuar depois.
present-from-lot = Pôr tag do lote
present-tray = Pôr bandeja
tray-checked =
    { $count ->
        [one] A tag no gravador consta do lote
       *[other] { $count } tags no gravador constam do lote
    }
tray-unlisted =
    { $count ->
        [one] Uma tag ao alcance não consta do lote.
       *[other] { $count } tags ao alcance não constam do lote.
    }
tray-record-extra = Anotar como entrega a mais
with-trace = Incluir a conversa com o gravador
lot-read = Conferidas
lot-unread = Não lidas
uncheck-tag = Tirar { $tid } da conferência
out-of = de { $total }
welcome = Bem-vindo ao Treinamento
    .hint = Aqui tudo é simulado. Clique em Pôr tag nova, no alto, e instale uma tag do começo ao fim.
set-up-real = Configurar um posto real
stay-in-training = Dispensar
first-steps = Primeiros passos
next-step = Próximo: { $step }
closing =
    { $count ->
        [0] A fila está em dia
        [one] Há 1 pedido em aberto
       *[other] Há { $count } pedidos em aberto
    }
    .hint = Nada se perde ao sair, mas nada é enviado até o programa abrir de novo. Na bandeja, ele continua enviando.
keep-sending = Continuar enviando na bandeja
quit-anyway = Sair mesmo assim
tray-open =
    { $count ->
        [0] A fila está em dia
        [one] 1 pedido em aberto
       *[other] { $count } pedidos em aberto
    }
tray-show = Abrir o IVC-e Console

## The hub

section-hub = Central e malote
    .hint = Opcional. A central liga este posto aos outros: tags prontas, veículos e supervisão. Sem rede, o posto trabalha como sempre.
pouch = Malote
    .hint = Leva pedidos, resultados e tags prontas entre dois postos, num arquivo. Cada um pareia com o cartão do outro, uma vez só. Os postos de uma central já vêm pareados.
send-pouch = Enviar malote
    .hint = Seguem os pedidos que faltam enviar, com as fotos, e os resultados que o outro posto aguarda. Só ele consegue abrir o arquivo.
receive-pouch = Receber malote
pouch-to = Para o posto
pouch-file = malote-{ $name }-{ $day }
tags-to-send = Quantas tags prontas vão junto
pass-tags = Escolher passando no gravador
    .hint = Passe cada uma pelo gravador.
leave-tag-out = Deixar { $tid } de fora
packing-list = Salvar o romaneio
packing-file = romaneio-{ $name }
save-card = Salvar o cartão deste posto
card-file = cartao-do-posto
pair = Parear com outro posto
    .hint = Os pedidos desse posto poderão ser assinados aqui. Confira com alguém de lá o código do cartão, que aparece na lista.
pair-action = Parear
peer-name = Nome do outro posto
peer-heard = Último malote { $when }
peer-unheard = Nenhum malote recebido
hand-to = Enviar por ele
stop-handing = Desfazer a escolha
revoke-peer = Revogar
    .hint = Os malotes de { $name } passam a ser recusados. Os pedidos que estão com ele continuam esperando, até um supervisor retomá-los.
bar-pouch = Envio
by-pouch-to = Por malote, para { $name }
at-other-stations = Em outros postos
share-fleet = Compartilhar
    .hint = A lista, os motivos e as instalações confirmadas passam a ir e vir nos malotes. Com uma central, isso acontece sozinho.
fleet-shared = Compartilhada com { $names }.
already-fitted = Estas tags já foram coladas: registrar as instalações
bar-hub = Central
hub-in-step = Em dia
    .hint = A central tem todo o trabalho deste posto.
hub-url = Endereço da central
hub-password = Senha da central
hub-bench = Compartilha o próprio trabalho
hub-supervises = Supervisiona todos os postos
join-hub = Ligar à central
share-now = Sincronizar agora
leave-hub = Desligar
    .hint = Este posto deixa de enviar seu trabalho e esquece as tags dos outros. Nada dele é apagado, aqui ou na central.
review-conflicts = Conflitos
review-stations = Postos
station = Posto
last-heard = Último contato
heard = contato { $when }
only-this-station = Mostrando só este posto.
chart-stations = Por posto
all-stations = Todos os postos
installed-in-period = Instalações no período
certificate-until = Certificado até
last-backup = Última cópia
program-and-contract = Programa · contrato
oldest-unsent = sem envio desde { $when }
days-of-cover =
    { $days ->
        [one] para { $days } dia
       *[other] para { $days } dias
    }
station-alerts = Postos que precisam de atenção: { $count }.
see-stations = Ver postos
report-saved = Relatório salvo
report-rows-saved = Linhas: { $count }. Ele abrange:
rows-totals = Posto, técnico e frota (totais)
profile = Perfil
    .hint = A configuração e as pessoas que os postos da empresa têm em comum. Não leva senha nem chave.
profile-file = perfil-da-empresa
save-profile = Salvar o perfil
use-profile = Usar um perfil
follow-profile = Escolher de quem
    .hint = Este posto passa a receber dele a configuração e as pessoas, a cada contato.
hub-password-in-folder = Este computador não tem chaveiro. A senha da central fica num arquivo da pasta de dados, que só este usuário lê.
preference-supervises_only = Este posto só supervisiona: esconder o que precisa de gravador
others = Outros ({ $count })
see-conflicts = Ver conflitos
no-conflicts = Nenhum conflito
    .hint = Uma tag ou um veículo usado em dois postos aparece aqui.
close-conflict = Encerrar conflito
    .hint = Encerrar não cancela nada. Antes, peça ao posto que errou que cancele a tag dele.
what-was-done = O que foi feito
advice-elsewhere = No posto { $station } ela consta como: { $state }. Use outra tag.
prepared-at = Preparada no posto { $station }
that-tag-is-cancelled = Confirmei que aquela tag foi cancelada.
loading = Carregando…

## Endings

receipt-scrapped = Tag descartada
    .hint = O veículo está sem tag. Instale outra.
present-again =
    { $count ->
        [one] Falta gravar 1 tag. Passe-a de novo pelo gravador.
       *[other] Falta gravar { $count } tags. Passe-as de novo pelo gravador.
    }
in-tonnes = (pesos em toneladas)
