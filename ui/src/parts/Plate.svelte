<script lang="ts">
  const { placa }: { placa: string } = $props();
</script>

<p class="plate mono"><span aria-hidden="true">BRASIL</span>{placa}</p>

<style>
  /* A plate looks the same in light and dark. */
  .plate {
    width: 20rem;
    margin-inline: auto;
    overflow: hidden;
    border: 3px solid #171d1a;
    border-radius: 10px;
    color: #171d1a;
    background: #fff;
    font-size: 3.8rem;
    font-weight: 700;
    line-height: 1.25;
    letter-spacing: 0.03em;
    text-align: center;
  }

  span {
    display: block;
    color: #fff;
    background: #16409c;
    font-size: 0.8rem;
    line-height: 1.7;
    letter-spacing: 0.3em;
  }

  @media (height < 600px) {
    .plate {
      width: 13rem;
      font-size: 2.3rem;
    }

    span {
      font-size: 0.55rem;
    }
  }
</style>
