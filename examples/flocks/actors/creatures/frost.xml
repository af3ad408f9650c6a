<!-- Slower and tougher, and wary unless there are many. -->
<Actor extends="creatures/creature">
  <BoxRenderComponent Size="38 30 12" Color="#58b8ff"/>
  <TrailRenderComponent Width="8" Life="900ms" Color="#a0e0ff"/>
  <Health initial="56" maximum="56"/>
  <Creature speed="200">
    <Nerve least="4" most="9"/>
  </Creature>
</Actor>
