## Words that the window, the command line and documents share

environment-treinamento = Treinamento
environment-homologacao = Homologação
environment-producao = Produção
operation-initialise = Inicialização
operation-bind = Vínculo
overdue = Aberto há tempo demais
days-left =
    { $days ->
        [0] Vence hoje
        [one] Vence em 1 dia
       *[other] Vence em { $days } dias
    }
pin-pad = Digite o PIN no teclado da leitora.
pin-system = O Windows pedirá o PIN em uma janela própria.
windows-store = Repositório do Windows
stock-days =
    { $days ->
        [0] Cobre menos de um dia sem rede
        [one] Cobre 1 dia sem rede
       *[other] Cobre { $days } dias sem rede
    }
tags-exported =
    { $count ->
        [0] Nenhuma tag exportada.
        [one] 1 tag exportada.
       *[other] { $count } tags exportadas.
    }
tags-imported =
    { $count ->
        [0] Nenhuma tag nova na lista.
        [one] 1 tag importada.
       *[other] { $count } tags importadas.
    }
left-behind =
    { $count ->
        [0] O envio, as cópias de segurança e os avisos deste ambiente param até a volta a ele.
        [one] 1 pedido aberto fica parado até a volta a este ambiente, assim como as cópias de segurança e os avisos.
       *[other] { $count } pedidos abertos ficam parados até a volta a este ambiente, assim como as cópias de segurança e os avisos.
    }
by-hand = Informado por um supervisor, sem resposta do back office
vehicles-removed =
    { $count ->
        [one] 1 veículo removido.
       *[other] { $count } veículos removidos.
    }
doubts-exported =
    { $count ->
        [0] Nenhum pedido em dúvida.
        [one] 1 dúvida exportada.
       *[other] { $count } dúvidas exportadas.
    }

## A request's state, and what it waits for

state-held = Retido
state-queued = Na fila
state-sending = Enviando
state-polling = Em análise
state-done = Concluído
state-refused = Recusado
state-in_doubt = Em dúvida
state-exhausted = Sem tentativas
state-withdrawn = Retirado
state-abandoned = Abandonado
wait-undo = Ainda dá tempo de desfazer
wait-sender = Aguarda a janela ou “ivce queue run”
wait-key = Aguarda o certificado
wait-link = Aguarda a conexão
wait-turn = Aguarda a vez
wait-retry = Aguarda a próxima tentativa
wait-reply = Aguarda a resposta
wait-grant = Aguarda a autorização do back office
wait-query = Consultando o back office
wait-person = Aguarda uma decisão

## A tag's state

tag-blank = Em branco
tag-requested = Solicitada
tag-granted = Falta gravar
tag-ready = Pronta
tag-dispatched = Em outro posto
tag-suspect = A conferir
tag-fitted = Instalada
tag-bound = Vinculada
tag-refused = Recusada
tag-scrapped = Descartada
installation-pending = Aguarda confirmação
installation-refused = Vínculo recusado
installation-bound = Vinculada
installation-cancelling = Em cancelamento
installation-cancellation_refused = Cancelamento recusado
installation-cancelled = Cancelada
installation-scrapped = Tag descartada
installation-undone = Desfeita
standing-blank = Tag em branco
standing-foreign = Tag de outra origem
standing-not_allowed = Tipo de tag não aceito
standing-requested = Aguardando autorização
standing-granted = Falta gravar
standing-ready = Tag pronta
tray-heard = Lendo
tray-stray = Não confirmada
tray-taken = Nova
tray-requested = Aguardando
tray-granted = Gravando
tray-ready = Pronta
tray-failed = Com falha
standing-dispatched = Tag enviada a outro posto
standing-suspect = Tag a conferir
standing-cancelling = Tag em cancelamento
standing-altered = Tag alterada
standing-fitted = Tag já instalada
standing-bound = Tag já vinculada
standing-refused = Tag recusada
standing-scrapped = Tag descartada

## A tag's history

moment-opened_initialise = Inicialização solicitada
moment-opened_bind = Vínculo confirmado no posto
moment-signed = Mensagem assinada
moment-unsigned = Assinatura descartada, pois o certificado mudou
moment-moved = Passou para o novo contrato
moment-released = Liberado para envio
moment-sent = Enviado
moment-returned = Voltou à fila sem ser processado
moment-deferred = Ainda sem resultado
moment-rescheduled = Próxima tentativa remarcada
moment-accepted = Recebido pelo back office
moment-done = Concluído pelo back office
moment-done_by_hand = Dado como executado por um supervisor
moment-refused_by_hand = Dado como recusado por um supervisor
moment-accepted_by_hand = Token informado por um supervisor
moment-redated = Data corrigida pelo relógio do back office
moment-rejected = Não aprovado
moment-reverted = Retirado da fila; volta a valer a recusa
moment-kept = Tag mantida, sem cancelamento
moment-reclaimed = Não foi colada; volta a ficar em branco
moment-refused = Recusado
moment-doubted = Ficou em dúvida
moment-exhausted = As tentativas acabaram
moment-requeued = Recolocado na fila
moment-withdrawn = Retirado da fila
moment-abandoned = Abandonado
moment-cleared = Autorizado apagar o conteúdo anterior
moment-write_begun = Gravação iniciada
moment-written = Gravada e conferida
moment-adopted = Recebida de outro posto
moment-dispatched = Enviada a outro posto
moment-suspected = Separada para conferência após uma perda de dados
moment-restocked = Devolvida ao estoque
moment-read_tested = Teste de leitura aprovado
moment-attached_photo = Fotos anexadas
moment-attached_crlv = CRLV anexado
moment-attached_remarks = Dados da entrega registrados
moment-detached = Foto retirada
moment-handed_over = Entregue a outro posto, por malote
moment-reported_queued = Chegou ao outro posto
moment-reported_approval = Aguarda aprovação no outro posto
moment-reported_in_doubt = Em dúvida no outro posto
moment-taken_back = Retomado de outro posto
moment-recognised = Vínculo feito por outro posto
moment-consigned = Posta num malote
moment-arrived = Chegou ao outro posto
moment-cancelled_elsewhere = Cancelada por outro posto
state-handed = Com outro posto
tag-in_transit = Em trânsito
wait-pouch = Aguarda o próximo malote
wait-arrival = No malote; ainda sem resposta do outro posto
wait-receiver = Na fila do outro posto
wait-receivers_approval = Aguarda a aprovação de um supervisor do outro posto
wait-receivers_doubt = Em dúvida no outro posto
action-take_back = Retomar o pedido
    .hint = Use só se o outro posto não vai responder. Ele pode já ter enviado o pedido, que por isso fica em dúvida.
handed-to = Entregue a { $name }
received-from = Veio de { $name }
fitted-by-station = Instalado por { $name }
concern-stranded = Posto sem contato
action-write_off = Dar baixa
    .hint = O posto foi revogado, e este vínculo ficou sem confirmação. Com a baixa, outro posto pode vincular a tag e o veículo. Pergunte antes ao back office se ele chegou.
moment-written_off = Baixa dada na central
alert-silent = Sem contato há dias
alert-copy_seen = Uma cópia dos dados tentou se conectar
alert-old_program = Programa antigo
alert-other_contract = Contrato diferente do daqui
alert-certificate_expiring = Certificado vencido ou a vencer
alert-no_backup = Sem cópia de segurança recente
alert-low_stock = Poucas tags prontas
alert-old_unsent = Instalação antiga sem envio
profile-follows = Segue o perfil de { $name } ({ $fingerprint })
profile-publishes = Este posto publica o perfil ({ $fingerprint })
profile-none = Nenhum perfil
profile-version = Versão de { $when }
pouch-profile = Perfil atualizado.
no-password-here = sem senha neste posto
    .hint = Sem senha, a pessoa só consta do perfil. Cada posto em que ela trabalha lhe dá uma.
report-covers-station = { $name }, até: { $until }
field-tag = Tag
fingerprint-is = Código do cartão: { $fingerprint }
peer-waiting = Pedidos com ele: { $handed }. Tags a caminho: { $tags }.
peer-is-receiver = Envia os pedidos daqui
pouch-sent-to = Malote para { $name }
    .hint = Leve ou mande o arquivo. Se ele se perder, envie outro: nada é feito duas vezes.
pouch-received-from = Malote de { $name }
    .hint = Depois que a fila andar, envie um malote de volta, com os resultados.
pouch-requests = Pedidos novos: { $count }
pouch-repeated = Pedidos de malotes anteriores, ainda sem resposta: { $count }
pouch-outcomes = Resultados: { $count }
pouch-tags = Tags prontas: { $count }
pouch-pictures = Fotos e CRLVs: { $count }
pouch-vehicles = Veículos de frotas compartilhadas: { $count }
pouch-kept = Pedidos que ficam aqui, pois não é aquele posto que os envia: { $count }
pouch-in_doubt = Desses, em dúvida, pois podem já ter sido enviados: { $count }
pouch-already = Já estavam aqui: { $count }
pouch-declined = Recusados pelas regras deste posto: { $count }
pouch-nothing = Nada de novo.
pouch-has-more = O malote está cheio. O resto segue depois que o outro posto responder.
crew-installations = Instalações para um supervisor aprovar: { $count }
moment-read_failed = Teste de leitura reprovado
moment-scrapped = Descartada

## The doctor's steps

step-folder = Pasta de dados
step-backups = Cópias de segurança
step-clock = Relógio
step-pcsc = Serviço de cartões (PC/SC)
step-programmer = Gravador
step-module = Driver do cartão
step-certificate = Certificado
step-setup = Contrato, endereço e cliente
step-dns = Nome do servidor (DNS)
step-proxy = Proxy
step-tls = Conexão segura (TLS)
step-backoffice = Back office
step-registration = Cadastro da chave no back office
step-hub = Central

## A vehicle's fields

field-placa = Placa
field-renavam = Código RENAVAM
field-chassi = Chassi
field-uf = UF
field-exercicio = Exercício
field-ano_fabricacao = Ano fabricação
field-ano_modelo = Ano modelo
field-marca_modelo = Marca / modelo / versão
field-especie = Espécie
field-tipo = Tipo
field-categoria = Categoria
field-carroceria = Carroceria
field-cor = Cor predominante
field-combustivel = Combustível
field-motor = Motor
field-eixos = Eixos
field-pbt_kg = Peso bruto total (t)
field-cmt_kg = CMT (t)
field-capacidade_kg = Capacidade (t)
field-proprietario_nome = Nome do proprietário
field-proprietario_documento = CPF / CNPJ
field-telefone = Telefone do motorista

## Fleets

row = Linha { $row }
fleet-counts = Veículos válidos: { $vehicles }. Problemas: { $problems }.
more-matches = Há mais resultados. Digite mais caracteres.
saved-signed = Salvo, com assinatura digital.
saved-unsigned = Salvo sem assinatura digital, pois o certificado está bloqueado.
exhibit-photo = Foto
exhibit-crlv = CRLV
authenticity-verified = Assinatura da SENATRAN conferida. Emitido em { $day }.
authenticity-edited = Difere do CRLV assinado em: { $fields }.
authenticity-unverified = CRLV lido, sem conferência da assinatura.
    .hint = Compare os dados com o documento.
authenticity-disputed = Um CRLV deste veículo não passou na conferência.
    .hint = O vínculo vai aguardar um supervisor.
crlv-no-key = Ele é mais novo que as chaves da SENATRAN deste posto. Um supervisor pode adicionar a nova, em Configuração.
crlv-key-shipped = SENATRAN
crlv-key-training = Treinamento
crlv-key-added = Adicionada por um supervisor
fleet-imported = Veículos novos: { $added }. Atualizados: { $updated }.
backup-of-other = Outro posto
backup-holds =
    { $count ->
        [0] nenhum pedido
        [one] 1 pedido, { $open } em aberto
       *[other] { $count } pedidos, { $open } em aberto
    }
backup-unreadable = Arquivo ilegível
suspect-tags =
    { $count ->
        [one] 1 tag que estava pronta pode já estar em um veículo, e saiu do estoque até ser conferida.
       *[other] { $count } tags que estavam prontas podem já estar em veículos, e saíram do estoque até serem conferidas.
    }
this-station = Este posto

## Supervision

operation-cancel = Cancelamento
wait-approval = Aguarda a aprovação de um supervisor
wait-cancellation = Aguarda o cancelamento da tag antiga
tag-cancelling = Em cancelamento
tag-cancelled = Cancelada
standing-cancelled = Tag cancelada
moment-opened_cancel = Cancelamento solicitado
moment-approved = Aprovado
moment-reviewed = Visto pela supervisão
moment-restored = Em dúvida após uma restauração
moment-set_aside = Posto de lado por estar danificado
role-technician = Técnico
role-supervisor = Supervisor
role-none = Desativado
concern-approval = Para aprovar
concern-in_doubt = Em dúvida
concern-refused = Recusado
concern-exhausted = Sem tentativas
concern-overdue = Atrasado
concern-unwritten = Falta gravar
concern-unverified = Tag não verificada
concern-overridden = Aviso confirmado
requests-decided =
    { $count ->
        [0] Nenhum pedido foi alterado.
        [one] 1 pedido decidido.
       *[other] { $count } pedidos decididos.
    }
queue-resumed =
    { $count ->
        [0] Envio retomado.
        [one] Envio retomado, com 1 pedido de volta à fila.
       *[other] Envio retomado, com { $count } pedidos de volta à fila.
    }
rehearsal-passed = O ensaio foi até o fim.
class-done = Concluído
class-pending = Em processamento
class-try-later = Tentar mais tarde
class-refused = Recusado
class-unknown-client = Não executado
class-not-found = Não encontrado
class-unexplained = O contrato não explica
messages-saved =
    { $count ->
        [one] 1 mensagem salva.
       *[other] { $count } mensagens salvas.
    }
records-erased =
    { $count ->
        [0] Nenhum registro tinha este proprietário.
        [one] Dados apagados de 1 registro.
       *[other] Dados apagados de { $count } registros.
    }
recovery-code-advice = Anote este código e guarde-o longe do computador. Ele redefine a senha de um supervisor e não será mostrado de novo.
operation-request_tids = Requisição de TIDs
operation-confirm_tids = Decisão do comitê
operation-cancel_tids = Cancelamento de requisição
operation-register_eps = Registro de EPs
operation-register_sale = Venda
operation-fetch_sale = Consulta de lote
operation-confirm_purchase = Confirmação de compra
operation-cancel_sale = Cancelamento de venda
operation-passage = Passagem
operation-decode = Decodificação
moment-opened = Pedido aberto
lot-asked = Consultando
lot-received = A conferir
lot-confirmed = Confirmado
lot-cancelled = Venda cancelada
lot-missing = Falta
lot-extra = A mais
lot-counts = Na venda: { $listed } · Não lidas: { $missing } · A mais: { $extra }
wait-station = Aguarda notícias do posto
wait-delivery = Decisão enviada; aguarda o posto se conectar
standing-elsewhere = Tag de outro posto
moment-decision_posted = Decisão enviada ao posto
moment-decision_refused = O posto não aplicou a decisão
never-heard = Nunca se conectou
conflict-tag = A mesma tag foi usada em dois postos
conflict-vehicle = O mesmo veículo recebeu tag em dois postos
conflicts =
    { $count ->
        [0] Nenhum conflito
        [one] 1 conflito entre postos
       *[other] { $count } conflitos entre postos
    }
decisions-posted =
    { $count ->
        [one] 1 decisão enviada.
       *[other] { $count } decisões enviadas.
    }

## Decisions

action-send_now = Enviar agora
action-withdraw = Retirar da fila
    .hint = O back office não chega a saber deste pedido.
action-retry = Tentar de novo
action-resend = Reenviar
    .hint = O mesmo pedido sai de novo. Faça isso se o back office disser que não o recebeu.
action-confirm_done = Foi executado
    .hint = Registre isto só se o back office confirmou.
action-enter_identifier = Informar identificador
    .hint = Digite exatamente o que o back office informou: é o que será gravado na tag.
action-enter_token = Informar token
    .hint = Com o token, a consulta continua sozinha.
action-confirm_refused = Foi recusado
    .hint = Registre isto só se o back office confirmou. Depois será possível corrigir o pedido.
action-abandon = Abandonar a tag
    .hint = O pedido é encerrado sem resposta e a tag é descartada. Se o back office a tiver vinculado, ela ainda poderá ser cancelada.
action-correct = Corrigir e reenviar
action-resubmit = Pedir de novo
action-scrap = Descartar a tag
    .hint = Ela não poderá mais ser usada neste posto.
action-approve = Aprovar
action-acknowledge = Dar ciência
action-reject = Não aprovar
    .hint = O pedido não é enviado. Uma tag nova fica como recusada, para ser corrigida ou descartada, e uma tag antiga continua valendo.
action-keep = Manter a tag
    .hint = O cancelamento não será pedido de novo, e a tag fica como estava.
action-reclaim = A tag não foi colada
    .hint = Ela volta a constar como em branco, e pode ser inicializada e instalada.
action-initialise = Inicializar
action-bind = Vincular
action-test_read = Testar a leitura
action-check_lot = Conferir
action-refuse_lot = Recusar lote
    .hint = A venda é cancelada e as tags voltam à fábrica.
action-confirm_lot = Confirmar compra
    .hint = Todas as tags da venda passam a ser desta operadora. Não há como desfazer.
action-cancel = Cancelar a tag
    .hint = A tag deixa de valer para sempre. O envio espera a aprovação de um supervisor.
action-restock = Está solta: devolver ao estoque

job-reading = Lendo…
job-checking = Conferindo os dados…
job-copying = Copiando os dados…
job-recording = Registrando…
job-saving = Gravando…
