<!-- What a mode needs to run a match on a Quake III map. Extend it, and add the behaviours that score. -->
<Actor type="Mode" abstract="true">
  <RulesComponent role="mode" player="players/player" bot="players/bot"/>
  <MapEntities gametypes="ffa" unless="notfree"/>
  <Match score="frags" tallies="frags, deaths"/>
  <Frags>
    <Message kind="fall" text="{victim} hit the ground too hard"/>
    <Message kind="lava" text="{victim} burned up"/>
    <Message kind="slime" text="{victim} dissolved"/>
    <Message kind="drown" text="{victim} ran out of air"/>
    <Message kind="crush" text="{victim} was crushed"/>
    <Message kind="hazard" text="{victim} went where nobody should"/>
    <Message kind="telefrag" text="{attacker} appeared inside {victim}"/>
  </Frags>
  <Statistics/>
  <Sequence>
    <Step time="2s"/>
    <Step time="8s" camera="Intermission"/>
    <Step send="restart"/>
  </Sequence>
</Actor>
