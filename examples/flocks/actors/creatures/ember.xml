<!-- Quick, and bold in small groups. -->
<Actor extends="creatures/creature">
  <SphereRenderComponent Radius="16" Color="#ff6a2a"/>
  <TrailRenderComponent Width="22" Life="450ms" Color="#ff7a30"/>
  <Creature speed="260">
    <Nerve least="2" most="6"/>
  </Creature>
</Actor>
