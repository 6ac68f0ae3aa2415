## The command line

time-format = %d/%m/%Y %H:%M:%S
ask-pin = PIN do cartão:
ask-file-password = Senha do certificado:
ask-proxy-password = Senha do proxy:
out-done = Feito.
out-status = { $environment }. Pedidos abertos: { $open }. Precisam de decisão: { $attention }. Tags prontas: { $ready }.
out-audit = O diário confere: { $count } eventos, último hash { $head }.
out-requests =
    { $count ->
        [0] Nenhum pedido.
        [one] 1 pedido.
       *[other] { $count } pedidos.
    }
out-next-try = Próxima tentativa: { $time }
out-sandbox = Back office simulado em { $url }
out-contract-drafted = Rascunho gravado em { $path }. Falta decidir:
out-demo-initialise = Lendo as tags em branco ({ $count }) e pedindo a inicialização ao back office simulado…
out-demo-bind = Gravando cada tag e vinculando-a a um caminhão fictício…
out-demo-tally = Vinculadas: { $bound }. Em dúvida: { $doubt }. Recusadas: { $refused }. Aguardando: { $waiting }. Assinaturas: { $signatures }.

## Sheets

column-client = Cliente
column-operation = Operação
column-tid = Tag (TID)
column-placa = Placa
column-token = Token
column-sent = Em dúvida desde
column-request = Pedido
column-reason = Causa
column-answer = Resposta do back office
