<Envelope xmlns="http://www.w3.org/2003/05/soap-envelope">
  <Body>
    <Retorno xmlns="urn:exemplo:registro" status="100">
      <Numero>BR-000017</Numero>
      <Memoria>UkVHSVNUUk8=</Memoria>
      <Senha>cafebabe</Senha>
      <Protocolo>PR-1</Protocolo>
    </Retorno>
  </Body>
</Envelope>
