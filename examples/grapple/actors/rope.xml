<!-- Shown afresh every few ticks, from the muzzle to the hook. -->
<Actor type="Effect">
  <EffectComponent Life="24ms"/>
  <BeamRenderComponent Width="2" Color="#90d0ff"/>
</Actor>
