<Actor type="Target" resource="actors\bell.xml">
  <AudioComponent>
    <Sound>sound/world/jumppad.wav</Sound>
    <Looping>0</Looping>
  </AudioComponent>
  <SpeakerTarget>
    <Target code="2"/>
  </SpeakerTarget>
</Actor>
