## Fields

required = Preencha este campo.
stray-character = O caractere “{ $character }” não cabe aqui.
text-too-long = Use no máximo { $limit } caracteres.
not-a-choice = O back office não aceita este valor.
    .hint = Escolha um da lista.
field-unknown = Este campo não existe.
placa-format = Placa inválida.
    .hint = Use ABC1234 ou ABC1D23.
renavam-format = O RENAVAM tem de 9 a 11 dígitos.
renavam-digit = O dígito verificador não confere.
    .hint = Confira o RENAVAM no CRLV.
chassi-format = O chassi tem de 4 a 21 letras e dígitos.
chassi-length = Este chassi tem { $length } caracteres, e não 17.
    .hint = Só veículos antigos são assim.
chassi-letters = Um chassi não usa I, O nem Q.
    .hint = Veja se é 1 ou 0.
cpf-format = O CPF tem 11 dígitos.
cpf-digit = Os dígitos verificadores do CPF não conferem.
cnpj-format = O CNPJ tem 14 caracteres e termina em dois dígitos.
cnpj-digit = Os dígitos verificadores do CNPJ não conferem.
documento-format = Use um CPF (11 dígitos) ou um CNPJ (14 caracteres).
uf-unknown = Use a sigla de um estado.
year-format = Use um ano com quatro dígitos.
year-implausible = Este ano é incomum para o veículo.
eixos-format = Use um número de 1 a 30.
weight-format = Use toneladas, como no CRLV: 23,5.
weight-implausible = Este peso é incomum.
    .hint = O valor é em toneladas.
exercicio-stale = Este CRLV não é do exercício atual.
not-for-cargo = Este não parece ser um veículo de carga.
telefone-format = Use DDD e número.
tid-format = O número da tag tem de 8 a 64 dígitos hexadecimais, em número par.
tids-differ = Os dois números não são iguais.
    .hint = Digite ou leia de novo.
warning-unconfirmed = Há um aviso que ainda não foi confirmado.
    .hint = Confira o campo no CRLV e confirme.
reason-required = Escreva o motivo.
out-of-range = O valor de { $setting } vai de { $least } a { $most }.
schema-violation = O back office não aceita este valor neste formato.
vehicle-has-tag = O veículo { $placa } já tem a tag { $tid }.
    .hint = Se aquela placa estava errada, busque-a em Veículos, clique na tag e use Cancelar a tag. Depois vincule de novo.
vehicle-has-refused-tag = O veículo { $placa } já tem a tag { $tid } colada, com o vínculo recusado.
    .hint = Corrija aquele vínculo ou descarte aquela tag, em vez de gastar outra.
not-that-vehicle = Este formulário troca a tag { $tid }, que é do veículo { $placa }.
    .hint = Para atender outro veículo, use Limpar ou Guardar para depois.
old-tag-stays = A tag antiga, { $tid }, não será cancelada.
    .hint = Corrija a placa, peça a troca de novo ou descarte a tag nova.
rejected = Um supervisor não aprovou: { $why }
one-at-a-time = Esta decisão se toma para um pedido de cada vez.
vehicle-listed = Esta frota já tem o veículo { $placa }, com a mesma placa ou um dos mesmos números.
vehicle-unknown = A frota “{ $name }” não tem o veículo { $placa }.
fleet-unknown = Não há frota com o nome “{ $name }”.
fleet-exists = Já existe a frota “{ $name }”.
    .hint = Escolha outro nome.
not-a-vehicle-file = O arquivo não descreve um veículo.
    .hint = Use um objeto JSON com um texto por campo.

## Files and the data folder

file-unreadable = Não foi possível ler { $path }.
    .hint = Veja se o arquivo existe e se você tem permissão.
file-unwritable = Não foi possível gravar { $path }.
    .hint = Feche o arquivo em outros programas ou escolha outra pasta.
file-exists = { $path } já existe.
    .hint = Escolha outro nome. Na linha de comando, --force o substitui, salvo se for uma lista de tags.
file-too-large = { $path } passa do limite de { $megabytes } MB.
disk-full = O disco está cheio.
    .hint = Libere espaço. Nada do que já foi aceito se perdeu.
disk-failed = O disco falhou ao ler ou gravar os dados.
    .hint = Veja se ele está cheio ou com defeito.
data-read-only = Não é possível gravar na pasta de dados.
    .hint = Corrija as permissões da pasta. Nada foi alterado.
data-busy = Outro programa está segurando o arquivo de dados.
    .hint = Tente de novo em instantes.
data-damaged = O arquivo de dados está danificado.
    .hint = Ele foi mantido como está. Restaure uma cópia de segurança.
data-newer = Estes dados são de uma versão mais nova (formato { $found }; esta lê até o { $known }).
    .hint = Atualize o programa. Nada foi alterado.
other-environment = Este arquivo pertence a outro ambiente ({ $environment }).
journal-broken = O diário foi alterado no evento { $seq }.
    .hint = Guarde a pasta de dados como está e compare com uma cópia de segurança.
state-differs = A tabela { $table } não confere com o diário.
    .hint = Um registro foi alterado ou os últimos eventos foram removidos.
clock-wrong = O relógio deste computador parece errado: a última data confiável foi { $date }.
    .hint = Acerte a data e a hora, ou confirme que estão certas. Até lá não se registra vínculo, e a fila não se perde.
crypto-failed = A biblioteca de criptografia falhou.
    .hint = Reinicie o programa.
worker-crashed = O processo auxiliar parou.
    .hint = Tente de novo.
worker-hung = O processo auxiliar não respondeu em { $seconds } segundos.
unexpected = Ocorreu um erro inesperado.
    .hint = Envie os detalhes ao suporte.

## Requests

request-unknown = O pedido { $id } não existe.
request-moved-on = O pedido mudou de situação e isto não vale mais.
    .hint = Veja como ele está agora.
interrupted = O programa parou durante o envio.
resend-refused = O reenvio foi recusado ({ $result }): { $reason }
    .hint = O primeiro envio pode ter valido. Confirme com o back office.
token-unknown = O back office não reconhece mais o token desta inicialização.
refusal-reported = Um supervisor informou que o back office recusou.
backoffice-refused = O back office recusou ({ $result }): { $reason }
backoffice-busy = O back office pediu para tentar mais tarde ({ $result }).
client-unknown = O back office não reconhece este posto ({ $result }): { $reason }
    .hint = Confira o identificador de cliente e o cadastro da chave pública.
access-denied = O back office negou o acesso (HTTP { $status }).
    .hint = Confira o cadastro do certificado e do endereço IP.
reply-lost = A conexão caiu antes de a resposta chegar.
reply-timeout = A resposta não chegou a tempo.
reply-empty = A resposta veio vazia.
reply-web-page = Veio uma página da web no lugar da resposta.
reply-malformed = A resposta veio cortada ou com XML inválido.
reply-not-soap = A resposta não é uma mensagem SOAP.
reply-redirect = O servidor respondeu com um redirecionamento (HTTP { $status }), que não foi seguido.
reply-too-large = A resposta passa do limite de { $megabytes } MB.
reply-incomplete = Falta na resposta um dado essencial.
reply-for-another = A resposta trata de outra tag ou de outro pedido.
result-unknown = A resposta traz um código que o contrato não conhece: { $result }.
server-fault = O back office falhou ao processar ({ $result }): { $reason }
http-status = O servidor respondeu com HTTP { $status }.

## Connection and contract

offline = Sem conexão com o back office.
    .hint = O envio continua sozinho quando ela voltar.
dns-failed = O nome do servidor não foi encontrado.
    .hint = Confira a internet e o endereço.
gateway-down = O back office está fora do ar (HTTP { $status }).
    .hint = O envio continua sozinho quando ele voltar.
captive-portal = A rede mostrou uma página no lugar do back office.
    .hint = Abra o navegador e conclua o acesso à rede.
address-redirects = O endereço do back office redireciona para outro (HTTP { $status }).
    .hint = Configure o endereço final.
proxy-refused = O proxy recusou o acesso.
    .hint = Confira usuário e senha. Só há autenticação Basic: NTLM, Negotiate e scripts PAC não são aceitos.
server-untrusted = O certificado do servidor não é confiável, e nada foi enviado.
    .hint = Confira o endereço e o relógio, ou adicione a raiz ICP-Brasil em Configuração.
client-certificate-refused = O servidor recusou o certificado deste posto.
    .hint = Confirme o cadastro dele com o back office.
tls-failed = Não foi possível abrir uma conexão segura.
    .hint = O servidor precisa de TLS 1.2 ou 1.3, com cifras atuais e sem renegociação.
address-missing = Falta o endereço do back office.
    .hint = Informe-o em Configuração.
address-invalid = O endereço é inválido.
    .hint = Use https://servidor/caminho, sem usuário, senha nem parâmetros.
plain-http = Com http:// os dados trafegam sem proteção.
    .hint = Use https:// ou permita HTTP expressamente.
client-id-missing = Falta o identificador de cliente.
    .hint = Informe-o em Configuração.
contract-invalid = O contrato tem um erro em { $file }, linha { $line }.
contract-unconfirmed = O contrato em uso é uma reconstrução, nunca testada com o back office real.
    .hint = Em Configuração, carregue o oficial ou confirme que quer usar este em Produção.
operation-missing = O contrato não tem a operação { $operation }.
station-value-missing = O contrato exige um valor válido para “{ $label }”.
    .hint = Informe-o em Configuração.
grant-value-missing = O contrato exige “{ $label }”, que vem da inicialização e falta nesta tag.
    .hint = Importe a lista de tags do posto que a preparou.
not-in-training = O Treinamento usa sempre o back office simulado.
    .hint = Mude de ambiente primeiro.
only-in-training = Isto só existe no Treinamento.
loopback-only = A simulação só usa endereços desta máquina, como 127.0.0.1.
sandbox-failed = A simulação falhou.
    .hint = Veja se a porta está livre e se a pasta de dados aceita gravação.

## Certificates and cards

key-not-chosen = Escolha o certificado.
    .hint = Faça isso em Configuração.
key-locked = Desbloqueie o certificado para continuar.
pcsc-unavailable = Ligue o serviço de cartões.
    .hint = No Linux, instale e inicie o pcscd. No Windows, ele só liga com uma leitora conectada.
pcsc-denied = O sistema negou o acesso às leitoras.
    .hint = Libere este usuário na regra do polkit para o pcscd.
reader-absent = Conecte a leitora de cartão ou o token.
card-absent = Insira o cartão.
card-removed = O cartão foi retirado.
    .hint = Insira-o e digite o PIN de novo.
card-failed = O cartão não respondeu como esperado.
    .hint = Retire-o, insira-o e digite o PIN de novo.
other-card = Este cartão não tem o certificado escolhido.
    .hint = Insira o certo ou, se ele foi renovado, escolha o novo em Configuração.
driver-missing = Instale o driver do cartão: { $driver }.
card-unrecognised = Há um cartão, mas nenhum driver o reconhece.
    .hint = Instale o driver indicado pela sua certificadora.
module-missing = Nenhum driver de cartão foi encontrado.
    .hint = Instale o do fabricante ou escolha o arquivo dele.
module-unusable = O driver { $path } não carregou.
    .hint = Reinstale-o, na versão de 64 bits.
module-stopped = O driver { $path } travou.
    .hint = A fila está intacta. Digite o PIN de novo.
pin-wrong = PIN incorreto.
    .hint = Poucos erros bloqueiam o cartão.
login-failed = O cartão não aceitou o PIN.
    .hint = Uma tentativa pode ter sido gasta.
pin-last-try = Última tentativa: outro PIN errado bloqueia o cartão.
pin-blocked = O cartão está bloqueado.
    .hint = Desbloqueie-o com o PUK, no programa do fabricante.
pin-expired = O PIN venceu.
    .hint = Troque-o no programa do fabricante.
pin-must-be-typed = A última tentativa de PIN não deu certo, então IVCE_PIN não será usado.
    .hint = Digite o PIN na janela ou com “ivce certificate unlock”.
login-under-way = O cartão ainda está conferindo o PIN.
secret-missing = Não há como perguntar a senha aqui.
    .hint = Use um terminal ou defina { $variable }.
password-wrong = Senha incorreta.
keyring-unavailable = O chaveiro do sistema não está disponível.
    .hint = Continue sem guardar a senha.
not-a-key-file = Este arquivo não é um certificado A1 nem uma chave PEM, ou está danificado.
key-missing = O certificado veio sem a chave privada.
    .hint = Exporte-o de novo, com a chave.
certificate-unreadable = Não foi possível ler o certificado.
certificate-not-found = O cartão não tem exatamente um certificado com essa impressão digital.
certificate-expired = O certificado venceu em { $date }.
    .hint = Renove-o e escolha o novo em Configuração.
certificate-not-yet-valid = O certificado só vale a partir de { $date }.
    .hint = Confira o relógio.
certificate-expiring =
    { $days ->
        [0] O certificado vence hoje.
        [one] O certificado vence em 1 dia.
       *[other] O certificado vence em { $days } dias.
    }
    .hint = Renove-o e cadastre a nova chave no back office.
certificate-usage = O certificado não serve para autenticação de cliente.
key-too-weak = A chave precisa ser RSA de pelo menos { $bits } bits.
signature-wrong = A assinatura produzida não confere com o certificado.
    .hint = Nada foi enviado. Atualize o driver do cartão.

## Programmers and tags

programmer-not-chosen = Escolha o gravador.
    .hint = Faça isso em Configuração.
programmer-syntax = Use pcsc, pcsc:LEITORA, m100:PORTA ou mercury:PORTA.
programmer-absent = Conecte o gravador.
programmer-busy = Outro programa está usando o gravador.
    .hint = Feche-o.
programmer-silent = O gravador não responde.
    .hint = Confira o modelo escolhido, o cabo e a alimentação.
port-absent = Conecte o gravador: a porta { $port } não existe.
port-busy = A porta { $port } está em uso.
    .hint = Feche o outro programa. No Linux, o ModemManager segura portas novas por uns 10 segundos.
port-denied = Sem permissão para usar a porta { $port }.
    .hint = Inclua este usuário no grupo dialout e entre de novo no sistema.
port-taken-by-brltty = A porta { $port } não existe, e o brltty está ativo.
    .hint = Ele toma alguns gravadores por linhas braille. Se ninguém aqui usa uma, desative a regra dele.
kernel-has-reader = O Linux tomou a leitora NFC para si.
    .hint = Bloqueie o módulo pn533_usb e conecte-a de novo.
reader-unsupported = Este gravador não tem os comandos necessários.
command-refused = O gravador recusou um comando.
    .hint = Desligue-o e ligue-o de novo.
band-refused = O gravador não aceitou a faixa brasileira, e por isso não vai transmitir.
antenna-fault = Conecte a antena do gravador.
tag-absent = Coloque a tag no gravador.
several-tags = Há mais de uma tag ao alcance.
    .hint = Deixe só uma no gravador.
tag-silent = A tag não respondeu.
    .hint = Centralize-a no gravador.
tag-swapped = A tag no gravador não é mais a mesma.
    .hint = Confira antes de continuar.
tag-unknown = Este posto não conhece a tag { $tid }.
tag-moved-on = A situação da tag não permite isto.
tag-not-ready = A tag ainda não foi gravada e não pode sair do posto.
    .hint = Use uma tag pronta.
tag-never-initialised = Esta tag ainda não foi inicializada.
    .hint = Prepare-a antes de instalar. Se ela veio pronta de outro posto, coloque-a no gravador ou importe a lista.
tag-unvouched = Esta tag não está no estoque deste posto.
    .hint = Confirme que ela já foi inicializada.
tag-foreign = Esta tag está protegida por outro sistema ou é de outro ambiente.
tag-holds-data = A tag já tem dados de outra origem.
    .hint = Eles só são apagados se você mandar.
tag-altered = A tag não tem mais o que foi gravado nela.
    .hint = Descarte-a.
tag-not-allowed = O contrato não aceita este tipo de tag.
tag-unsupported = Este modelo de tag não é aceito.
tag-locked = A tag está travada com outra senha.
    .hint = Use outra tag.
tag-too-small = A tag não tem memória para o identificador.
    .hint = Descarte-a e use outro modelo.
tag-must-be-read = Neste contrato a tag é gravada aqui.
    .hint = Coloque-a no gravador.
write-interrupted = A gravação ficou incompleta.
    .hint = Recoloque a mesma tag para terminar.
write-failed = A tag não aceitou a gravação.
    .hint = Retire-a e recoloque-a. Se falhar de novo, descarte-a.
grant-empty = A autorização não trouxe dados válidos para gravar.
    .hint = Confira o contrato.
not-a-tag-list = Este arquivo não é uma lista de tags prontas.
stock-empty = Não há outra tag pronta.
    .hint = Prepare algumas em Preparar tags.

## CRLVs and fleet lists

not-a-pdf = Este arquivo não é um PDF.
    .hint = Use o PDF do CRLV-e ou digite os dados.
pdf-damaged = O PDF está danificado.
    .hint = Baixe-o de novo ou digite os dados.
pdf-protected = O PDF está protegido por senha.
    .hint = Peça uma cópia sem senha ou digite os dados.
pdf-scan = O PDF é só uma imagem, como uma foto ou digitalização.
    .hint = Peça o arquivo original ou digite os dados.
pdf-is-atpv = Este PDF é uma ATPV-e, a autorização de transferência, e não um CRLV-e.
    .hint = Peça o CRLV-e ou digite os dados.
pdf-unrelated = Este PDF não é um CRLV-e.
    .hint = Escolha outro arquivo ou digite os dados.
pdf-too-long = O PDF passa do limite de { $limit } páginas.
crlv-layout = O CRLV-e da página { $page } não segue o modelo conhecido.
    .hint = Peça o arquivo original ou digite os dados.
several-crlvs = Este PDF tem { $count } CRLVs.
    .hint = Importe-o como frota.
no-pdfs = Não há PDFs nesta pasta.
fleet-unreadable = Não foi possível abrir a planilha.
    .hint = Se ela tem senha ou está danificada, salve uma cópia em .xlsx sem senha.
fleet-is-web-page = Este arquivo é uma página HTML ou XML, e não uma planilha.
    .hint = Abra-o no Excel e salve como .xlsx.
fleet-has-no-header = Não foi encontrada a coluna de placas.
    .hint = A lista precisa de um cabeçalho com “Placa” nas 30 primeiras linhas.
fleet-too-long = A lista passa do limite de { $limit } veículos.
    .hint = Divida-a em partes.
fleet-has-problems = Nada foi importado, pois há problemas na lista ({ $count }).
    .hint = Veja-os na prévia ou com --dry-run.
several-sheets = Há listas em mais de uma aba: { $sheets }.
    .hint = Escolha uma, com --sheet.
row-misaligned = As colunas desta linha não batem com o cabeçalho.
    .hint = Procure um separador ou aspas fora do lugar.
row-repeats = Este veículo já está na linha { $row }, com outros dados.
number-of-another =
    { $source ->
        [binding] Este número é do veículo { $placa }, segundo o vínculo dele.
        [crlv] Este número é do veículo { $placa }, segundo o CRLV dele.
       *[list] Este número é do veículo { $placa }, na frota { $list }.
    }
number-differs =
    { $source ->
        [binding] O veículo { $placa } foi vinculado com { $known }.
        [crlv] O CRLV de { $placa } traz { $known }.
       *[list] Na frota { $list }, o veículo { $placa } tem { $known }.
    }
columns-disagree = A coluna “{ $column }” dá outro valor para o mesmo campo.
cell-is-date = O Excel transformou este valor em data.
    .hint = Digite-o de novo, em uma célula de texto.
cell-lost-digits = O Excel guardou este número em notação científica, e os dígitos se perderam.
    .hint = Digite-o de novo, em uma célula de texto.
cell-is-error = Esta célula mostra um erro do Excel no lugar do valor.
documento-ambiguous = Sem os zeros da frente, este número vale como CPF e como CNPJ.
    .hint = Escreva-o por inteiro.
weight-unit-unclear = Este peso não combina com a unidade da coluna.
    .hint = Use só quilos ou só toneladas.

## Accounts, records and backups

no-accounts = Este ambiente ainda não tem usuários.
    .hint = Crie o primeiro supervisor na janela ou com “ivce user init”.
accounts-exist = Este ambiente já tem usuários.
account-exists = Já existe o usuário { $name }.
    .hint = Escolha outro nome, ou use Editar para mudar esse usuário.
supervisor-must-vouch = Este posto já tem supervisores em outro ambiente.
    .hint = Um deles precisa autorizar, com nome e senha.
no-station-here = Não há posto em { $path }.
    .hint = Confira --data e IVCE_DATA. Para criar um, use “ivce environment”.
sign-in-required = Entre com seu usuário.
    .hint = No terminal, use --user.
sign-in-failed = Usuário ou senha incorretos.
sign-in-delayed = Houve senhas erradas demais.
    .hint =
    { $count ->
        [one] Espere 1 segundo.
       *[other] Espere { $count } segundos.
    }
supervisor-only = Só um supervisor pode fazer isto.
own-request = Outro supervisor precisa aprovar o seu pedido.
last-supervisor = É preciso haver ao menos um supervisor.
password-short = A senha precisa de pelo menos { $limit } caracteres.
passwords-differ = As duas senhas não são iguais.
recovery-code-wrong = O código de recuperação não confere.
period-invalid = O período termina antes de começar.
no-receipt = Só um vínculo que não foi desfeito tem comprovante.
owner-has-open-request = O pedido { $id } deste proprietário ainda está aberto.
    .hint = Resolva-o antes de apagar os dados.
backup-failed = A cópia de segurança de hoje falhou.
    .hint = Confira a pasta das cópias em Configuração.
data-in-use = Outro programa está com estes dados abertos.
    .hint = Feche a janela e o envio em segundo plano antes de restaurar.
restored = Os dados vieram de uma cópia, e este pedido pode ter sido enviado depois dela.
webhook-failing = O sistema da empresa não está recebendo os avisos.
    .hint = Eles ficam guardados e serão reenviados.
message-rejected = O back office não entendeu a mensagem ({ $result }): { $reason }
    .hint = Confira o contrato.
identifier-taken = Este identificador já é da tag { $tid }.
broker-address = Corrija o endereço do broker ou o nome da fila.
    .hint = Use amqps://usuário:senha@servidor; amqp:// só vale nesta máquina.
broker-failing = O broker não confirmou as leituras.
    .hint = Elas continuam guardadas, e serão publicadas na próxima tentativa.
lot-unknown = O lote { $sale } ainda não foi recebido.
    .hint = Receba-o pelo número da venda.
lot-busy = Este lote já tem o pedido { $id } em aberto.
    .hint = Resolva-o na Fila.
lot-not-open = Só um lote recebido e ainda não decidido pode ser confirmado ou recusado.
lot-refused = Este lote foi recusado, ou a venda foi cancelada.
    .hint = Devolva as tags à fábrica.
tag-outside-lots = Esta tag não consta de nenhum lote confirmado.
    .hint = O back office pode recusá-la. Confirme o lote em Estoque, ou inicialize-a mesmo assim em Instalar (no terminal, --outside-lots).
tag-list-invalid = Corrija a linha { $line } de { $path }.
    .hint = Use um arquivo de texto ou CSV com um TID por linha, em hexadecimal. Dê nome às outras colunas em um cabeçalho, como tid,ep.
tag-list-size = A lista deve ter de 1 a { $limit } tags.
ep-missing = A tag { $tid } está sem EP.
    .hint = Complete a lista, ou use --generate-into.
read-invalid = Corrija a leitura { $row }.
    .hint = Nada foi guardado.
account-unknown = Não há uma conta chamada { $name }.
    .hint = Para criá-la, dê-lhe uma senha.
extra-unknown = O contrato não pede um valor chamado { $name }.

## The hub

hub-address = O endereço da central não é válido.
    .hint = Use postgres://USUARIO@SERVIDOR/BANCO, sem a senha. O TLS é automático.
hub-unreachable = A central não responde.
    .hint = O posto continua trabalhando e envia tudo quando ela voltar.
hub-untrusted = A central não provou quem é.
    .hint = Ela precisa de TLS, com um certificado para este endereço. Se a autoridade for da empresa, informe o certificado raiz.
hub-denied = A central recusou a credencial.
    .hint = Confira o usuário e a senha. Ela pode ter sido revogada, ou não dar direito a isto; veja os detalhes.
hub-password-missing = Falta a senha da central.
    .hint = Informe-a em Configuração › Central, ou em IVCE_HUB_PASSWORD.
hub-missing = Este banco não existe ou não tem a central desta credencial.
    .hint = Confira o nome. Para uma central nova, crie o banco e depois use “ivce hub init”.
hub-exists = Este banco já tem uma central.
hub-server-unfit = A central precisa do PostgreSQL 15 ou mais novo, em um banco UTF8.
hub-format = A central tem o formato { $found }, e este programa conhece o { $known }.
    .hint = Use a mesma versão do programa que a criou.
hub-environment = Esta central é de outro ambiente ({ $environment }).
hub-copy = Esta pasta de dados foi copiada ou restaurada, e não é mais a que a central conhece.
    .hint = Nada foi compartilhado. Se há duas cópias em uso, pare uma. Depois peça ao administrador que revogue o posto e o cadastre de novo.
hub-twin = Esta pasta de dados é a do posto { $name }, ou uma cópia dela.
    .hint = Use a credencial de { $name }. Para trocá-la, revogue-a primeiro. Um posto novo começa com uma pasta vazia.
hub-failed = A central deu uma resposta inesperada.
    .hint = Envie os detalhes ao administrador. Um posto de supervisão deve ter a versão mais nova do programa.
hub-not-joined = Este posto não está ligado a uma central.
hub-not-supervising = Este posto não foi cadastrado para supervisão.
station-exists = Já existe um posto chamado { $name }.
    .hint = Escolha outro nome, ou revogue aquele primeiro.
station-unknown = Não há posto ativo chamado { $name }.
remote-unknown = A central não tem o pedido { $id } do posto { $station }.
    .hint = Confira o nome e o número na lista de Supervisão.
only-at-own-station = Isto só pode ser feito no próprio posto.
    .hint = “ivce review” lista os pedidos de todos os postos.
conflict-not-open = O conflito { $id } não existe ou já foi encerrado.
tag-elsewhere = Esta tag já foi preparada ou usada no posto { $station }.
    .hint = Use outra tag.
vehicle-fitted-elsewhere = Este veículo já recebeu a tag { $tid } no posto { $station }.
    .hint = Só continue se aquela tag foi cancelada. Um supervisor verá o conflito.
hub-credential-taken = Esta credencial é do posto { $name }, que usa outra pasta de dados.
    .hint = Confira a pasta. Cada posto precisa da sua própria credencial.
decision-waiting = Já há uma decisão sobre este pedido a caminho do posto.
